{{- define "inquest.name" -}}
{{ contains "inquest" .Release.Name | ternary .Release.Name (printf "%s-inquest" .Release.Name) | trunc 53 | trimSuffix "-" }}
{{- end }}

{{- define "inquest.labels" -}}
app.kubernetes.io/name: inquest
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "inquest.publicUrl" -}}
{{- if .Values.publicUrl -}}
{{ .Values.publicUrl }}
{{- else if .Values.ingress.host -}}
http{{ if .Values.ingress.tlsSecret }}s{{ end }}://{{ .Values.ingress.host }}
{{- else -}}
http://localhost:7400
{{- end }}
{{- end }}
