{{- with .Values.provisioning }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "inquest.name" $ }}-provisioning
  labels:
    {{- include "inquest.labels" $ | nindent 4 }}
data:
  provisioning.yaml: |
    {{- toYaml . | nindent 4 }}
{{- end }}
