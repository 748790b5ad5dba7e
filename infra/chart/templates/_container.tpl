{{- /* What a service's container shares with the init container that migrates before it. */}}
{{- define "inquest.container" -}}
{{- $root := .root }}
{{- $values := $root.Values -}}
image: {{ required "Set image.repository." $values.image.repository }}:{{ $values.image.tag | default $root.Chart.AppVersion }}
envFrom:
  - secretRef:
      name: {{ required "Set existingSecret to a Secret with DATABASE_URL, REDIS_URL and INQUEST_SECRET_KEY." $values.existingSecret }}
  {{- range $values.envFrom }}
  - {{ toJson . }}
  {{- end }}
env:
  - { name: INQUEST_HOST, value: 0.0.0.0 }
  - { name: INQUEST_PORT, value: '7400' }
  - { name: INQUEST_PUBLIC_URL, value: {{ include "inquest.publicUrl" $root | quote }} }
  - { name: INQUEST_RPC_HOST, value: 0.0.0.0 }
  - { name: INQUEST_RPC_PORT, value: '7401' }
  - { name: INQUEST_RPC_ADVERTISE, valueFrom: { fieldRef: { fieldPath: status.podIP } } }
  {{- if $values.metrics.enabled }}
  - { name: INQUEST_METRICS_HOST, value: 0.0.0.0 }
  - { name: INQUEST_METRICS_PORT, value: '7402' }
  {{- end }}
  {{- if .provisions }}
  - { name: INQUEST_PROVISIONING, value: /etc/inquest }
  {{- end }}
  {{- range $name, $value := $values.env }}
  - { name: {{ $name }}, value: {{ $value | toString | quote }} }
  {{- end }}
resources: {{ toJson (.own.resources | default $values.resources) }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: { drop: [ALL] }
volumeMounts:
  - { name: tmp, mountPath: /tmp }
  {{- if .provisions }}
  - { name: provisioning, mountPath: /etc/inquest, readOnly: true }
  {{- end }}
  {{- range $values.volumeMounts }}
  - {{ toJson . }}
  {{- end }}
{{- end }}
