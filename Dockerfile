FROM node:20-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build \
  && rm -r dist/bench dist/libs/testing \
  && npm ci --ignore-scripts --omit=dev --omit=peer

FROM node:20-bookworm-slim
ENV NODE_ENV=production INQUEST_HOST=0.0.0.0 INQUEST_RPC_HOST=0.0.0.0 INQUEST_RPC_PORT=7401
WORKDIR /app
COPY --from=build /app/package.json /app/LICENSE ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/prisma/migrations prisma/migrations
COPY --from=build /app/dist dist
RUN ln -s /app/dist/infra/src/cli/main.js /usr/local/bin/inquest
# The image's `node` user, by number so that Kubernetes can tell that it is not root.
USER 1000:1000
EXPOSE 7400
ENTRYPOINT ["inquest"]
CMD ["--help"]
