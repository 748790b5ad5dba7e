{{- range $service, $own := .Values.services }}
{{- $provisions := and (eq $service "gateway") (include "inquest.provisioning" $) }}
{{- $readsCluster := and (eq $service "tools") $.Values.cluster.connect }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "inquest.name" $ }}-{{ $service }}
  labels:
    {{- include "inquest.labels" $ | nindent 4 }}
spec:
  replicas: {{ $own.replicas }}
  selector:
    matchLabels:
      {{- include "inquest.labels" $ | nindent 6 }}
      app.kubernetes.io/component: {{ $service }}
  template:
    metadata:
      labels:
        {{- include "inquest.labels" $ | nindent 8 }}
        app.kubernetes.io/component: {{ $service }}
      annotations:
        prometheus.io/scrape: {{ $.Values.metrics.enabled | quote }}
        prometheus.io/port: '7402'
        {{- if $provisions }}
        # The files are read at start, so a change must replace the pods.
        checksum/provisioning: {{ $provisions | sha256sum | quote }}
        {{- end }}
    spec:
      automountServiceAccountToken: {{ $readsCluster | ternary true false }}
      {{- if $readsCluster }}
      serviceAccountName: {{ include "inquest.name" $ }}-tools
      {{- end }}
      # A Service named inquest would otherwise set INQUEST_PORT to a URL.
      enableServiceLinks: false
      imagePullSecrets: {{ toJson $.Values.image.pullSecrets }}
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: {{ $service }}
          image: {{ required "Set image.repository." $.Values.image.repository }}:{{ $.Values.image.tag | default $.Chart.AppVersion }}
          args: [serve, {{ $service }}]
          envFrom:
            - secretRef:
                name: {{ required "Set existingSecret to a Secret with DATABASE_URL, REDIS_URL and INQUEST_SECRET_KEY." $.Values.existingSecret }}
          env:
            - { name: INQUEST_HOST, value: 0.0.0.0 }
            - { name: INQUEST_PORT, value: '7400' }
            - { name: INQUEST_PUBLIC_URL, value: {{ include "inquest.publicUrl" $ | quote }} }
            - { name: INQUEST_RPC_HOST, value: 0.0.0.0 }
            - { name: INQUEST_RPC_PORT, value: '7401' }
            - { name: INQUEST_RPC_ADVERTISE, valueFrom: { fieldRef: { fieldPath: status.podIP } } }
            {{- if $.Values.metrics.enabled }}
            - { name: INQUEST_METRICS_HOST, value: 0.0.0.0 }
            - { name: INQUEST_METRICS_PORT, value: '7402' }
            {{- end }}
            {{- if $provisions }}
            - { name: INQUEST_PROVISIONING, value: /etc/inquest }
            {{- end }}
            {{- range $name, $value := $.Values.env }}
            - { name: {{ $name }}, value: {{ $value | toString | quote }} }
            {{- end }}
          ports:
            - { name: rpc, containerPort: 7401 }
            - { name: metrics, containerPort: 7402 }
          {{- if eq $service "gateway" }}
            - { name: http, containerPort: 7400 }
          readinessProbe:
            httpGet: { path: /readyz, port: http }
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
          {{- else }}
          livenessProbe:
            tcpSocket: { port: rpc }
          {{- end }}
          startupProbe:
            tcpSocket: { port: rpc }
            periodSeconds: 2
            failureThreshold: 150
          resources: {{ toJson ($own.resources | default $.Values.resources) }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
            {{- if $provisions }}
            - { name: provisioning, mountPath: /etc/inquest, readOnly: true }
            {{- end }}
      volumes:
        - { name: tmp, emptyDir: {} }
        {{- if $provisions }}
        - { name: provisioning, configMap: { name: {{ include "inquest.name" $ }}-provisioning } }
        {{- end }}
{{- end }}
