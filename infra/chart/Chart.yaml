apiVersion: v2
name: inquest
description: A self-hosted on-call agent that shows its evidence
type: application
version: 0.2.0
appVersion: 0.2.0
