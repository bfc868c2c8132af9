apiVersion: v1
kind: Service
metadata:
  name: coptic
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local  # keeps the client's address, for the rate limit
  selector: {app: coptic}
  ports:
    - {name: http, port: 80, targetPort: http}
---
# TorchServe itself is out of reach: only nginx and the metrics are open, and nothing goes out.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: coptic
spec:
  podSelector:
    matchLabels: {app: coptic}
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{port: 8000}]
    - ports: [{port: 8082}]
      from: [{namespaceSelector: {}}]
