{{- range $service, $own := .Values.services }}
{{- $provisions := and (eq $service "gateway") (include "inquest.provisioning" $) }}
{{- $readsCluster := and (eq $service "tools") $.Values.cluster.connect }}
{{- $container := include "inquest.container" (dict "root" $ "own" $own "provisions" $provisions) }}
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
        {{- range $name, $value := $.Values.podLabels }}
        {{ $name | quote }}: {{ $value | toString | quote }}
        {{- end }}
      annotations:
        {{- range $name, $value := omit ($.Values.podAnnotations | default dict) "prometheus.io/scrape" "prometheus.io/port" }}
        {{ $name | quote }}: {{ $value | toString | quote }}
        {{- end }}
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
      {{- else if include "inquest.serviceAccount" $ }}
      serviceAccountName: {{ include "inquest.serviceAccount" $ | quote }}
      {{- end }}
      {{- range $field := list "nodeSelector" "tolerations" "affinity" }}
      {{- with get $.Values $field }}
      {{ $field }}: {{ toJson . }}
      {{- end }}
      {{- end }}
      # A Service named inquest would otherwise set INQUEST_PORT to a URL.
      enableServiceLinks: false
      imagePullSecrets: {{ toJson $.Values.image.pullSecrets }}
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      {{- if $.Values.migrateFirst }}
      initContainers:
        - name: migrate
          args: [migrate]
          {{- $container | nindent 10 }}
      {{- end }}
      containers:
        - name: {{ $service }}
          args: [serve, {{ $service }}]
          {{- $container | nindent 10 }}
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
      volumes:
        - { name: tmp, emptyDir: {} }
        {{- if $provisions }}
        - { name: provisioning, configMap: { name: {{ include "inquest.name" $ }}-provisioning } }
        {{- end }}
        {{- range $.Values.volumes }}
        - {{ toJson . }}
        {{- end }}
{{- end }}
