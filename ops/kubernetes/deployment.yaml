apiVersion: apps/v1
kind: Deployment
metadata:
  name: coptic
spec:
  selector:
    matchLabels: {app: coptic}
  strategy:
    rollingUpdate: {maxUnavailable: 0}
  template:
    metadata:
      labels: {app: coptic}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "8082"}
    spec:
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 180
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: server
          image: coptic-serve
          ports:
            - {name: torchserve, containerPort: 8080}
            - {name: metrics, containerPort: 8082}
          # The number of workers follows the CPU limit.
          resources:
            requests: {cpu: "2", memory: 1536Mi}
            limits: {cpu: "2", memory: 2Gi}
          startupProbe:
            httpGet: {path: /predictions/coptic/1.0/ready, port: torchserve}
            periodSeconds: 3
            timeoutSeconds: 3
            failureThreshold: 60
          readinessProbe:
            httpGet: {path: /predictions/coptic/1.0/ready, port: torchserve}
            periodSeconds: 10
            timeoutSeconds: 10
          # Not a translation, since a server that is merely busy must not be restarted.
          livenessProbe:
            httpGet: {path: /ping, port: torchserve}
            periodSeconds: 20
            timeoutSeconds: 10
            failureThreshold: 6
          # The Service needs a moment to stop sending here.
          lifecycle:
            preStop:
              exec: {command: [sleep, "10"]}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: server-tmp, mountPath: /tmp}
        - name: front
          image: nginxinc/nginx-unprivileged:1.28-alpine
          command: [nginx, -p, /tmp, -e, stderr, -c, /config/nginx.conf, -g, "daemon off;"]
          ports:
            - {name: http, containerPort: 8000}
          resources:
            requests: {cpu: 50m, memory: 64Mi}
            limits: {memory: 512Mi}
          readinessProbe:
            tcpSocket: {port: http}
          lifecycle:
            preStop:
              exec: {command: [sleep, "10"]}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /config}
            - {name: front-tmp, mountPath: /tmp}
      volumes:
        - {name: config, configMap: {name: coptic-nginx}}
        - {name: server-tmp, emptyDir: {}}
        - {name: front-tmp, emptyDir: {}}
