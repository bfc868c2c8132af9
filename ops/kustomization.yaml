# kubectl apply -k ops
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - kubernetes/deployment.yaml
  - kubernetes/network.yaml
  - kubernetes/scaling.yaml
configMapGenerator:
  - name: coptic-nginx
    files: [nginx.conf]
images:
  - name: coptic-serve
    newTag: 1.0.0
# For GPUs, use the tag 1.0.0-gpu, and add:
# patches:
#   - path: kubernetes/gpu-patch.yaml
