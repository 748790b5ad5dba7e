apiVersion: v1
kind: Service
metadata:
  name: {{ include "inquest.name" . }}
  labels:
    {{- include "inquest.labels" . | nindent 4 }}
spec:
  selector:
    {{- include "inquest.labels" . | nindent 4 }}
    app.kubernetes.io/component: gateway
  ports:
    - { name: http, port: 7400, targetPort: http }
{{- if .Values.networkPolicy }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "inquest.name" . }}
spec:
  podSelector:
    matchLabels:
      {{- include "inquest.labels" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{ port: 7400 }]
    - from:
        - podSelector:
            matchLabels:
              {{- include "inquest.labels" . | nindent 14 }}
    {{- with .Values.metrics.from }}
    - ports: [{ port: 7402 }]
      from: {{ toJson . }}
    {{- end }}
{{- end }}
{{- with .Values.ingress }}
{{- if .host }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: {{ include "inquest.name" $ }}
  annotations: {{ toJson .annotations }}
spec:
  {{- with .className }}
  ingressClassName: {{ . }}
  {{- end }}
  {{- if .tlsSecret }}
  tls:
    - { hosts: [{{ .host | quote }}], secretName: {{ .tlsSecret }} }
  {{- end }}
  rules:
    - host: {{ .host | quote }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: { name: {{ include "inquest.name" $ }}, port: { name: http } }
{{- end }}
{{- end }}
