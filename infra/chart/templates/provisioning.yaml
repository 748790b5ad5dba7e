{{- with include "inquest.provisioning" . }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "inquest.name" $ }}-provisioning
  labels:
    {{- include "inquest.labels" $ | nindent 4 }}
data:
  provisioning.yaml: |
    {{- . | nindent 4 }}
{{- end }}
