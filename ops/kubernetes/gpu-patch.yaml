apiVersion: apps/v1
kind: Deployment
metadata:
  name: coptic
spec:
  selector:
    matchLabels: {app: coptic}
  template:
    spec:
      containers:
        - name: server
          resources:
            requests: {memory: 3Gi}
            limits: {memory: 4Gi, nvidia.com/gpu: "1"}
