{{- $account := .Values.serviceAccount | default dict }}
{{- if and $account.annotations (not $account.name) }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ include "inquest.serviceAccount" . }}
  labels:
    {{- include "inquest.labels" . | nindent 4 }}
  annotations: {{ toJson $account.annotations }}
{{- end }}
