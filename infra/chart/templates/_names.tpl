{{- define "inquest.name" -}}
{{ contains "inquest" .Release.Name | ternary .Release.Name (printf "%s-inquest" .Release.Name) | trunc 53 | trimSuffix "-" }}
{{- end }}

{{- define "inquest.labels" -}}
app.kubernetes.io/name: inquest
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- /* The pods' service account. Empty for the namespace's default. */}}
{{- define "inquest.serviceAccount" -}}
{{- $account := .Values.serviceAccount | default dict }}
{{- $account.name | default (empty $account.annotations | ternary "" (include "inquest.name" .)) }}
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

{{- /* The provisioning values, with the connection to this cluster if the chart is to make it. Empty if there are none. */}}
{{- define "inquest.provisioning" -}}
{{- $all := deepCopy (.Values.provisioning | default dict) }}
{{- if .Values.cluster.connect }}
{{- $own := dict "name" "This cluster" "kind" "kubernetes" "url" "https://kubernetes.default.svc" }}
{{- $_ := set $all "connections" (append ($all.connections | default list) $own) }}
{{- end }}
{{- with $all }}{{ toYaml . }}{{ end }}
{{- end }}
