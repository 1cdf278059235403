apiVersion: apps/v1
kind: Deployment
metadata:
  name: larmor
  labels:
    app.kubernetes.io/name: larmor
spec:
  # The database has one writer. Jobs keep running while the pod is replaced.
  replicas: 1
  strategy:
    type: Recreate
  selector:
    matchLabels:
      app.kubernetes.io/name: larmor
  template:
    metadata:
      labels:
        app.kubernetes.io/name: larmor
    spec:
      serviceAccountName: larmor
      # They would define LARMOR_* variables.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        fsGroup: 1000
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: larmor
          image: larmor-service
          args:
            - serve
            - --kubernetes=/etc/larmor/settings/kubernetes.yaml
            - --listen=:8443
            - --tls-cert=/etc/larmor/tls/tls.crt
            - --tls-key=/etc/larmor/tls/tls.key
          env:
            - { name: LARMOR_DATA, value: /var/lib/larmor }
            # Bounds the decks that are checked at once, which each take memory.
            - { name: GOMAXPROCS, value: "4" }
          ports:
            - { name: https, containerPort: 8443 }
          # A service that is not ready, as on a full disk, must live so that jobs can be deleted.
          startupProbe:
            httpGet: { path: /healthz, port: https, scheme: HTTPS }
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 150
          readinessProbe:
            httpGet: { path: /readyz, port: https, scheme: HTTPS }
            periodSeconds: 5
            timeoutSeconds: 5
          livenessProbe:
            httpGet: { path: /healthz, port: https, scheme: HTTPS }
            timeoutSeconds: 10
            failureThreshold: 6
          resources:
            requests: { cpu: 200m, memory: 512Mi }
            limits: { memory: 2Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
            - { name: state, mountPath: /var/lib/larmor }
            - { name: runs, mountPath: /var/lib/larmor/runs }
            - { name: settings, mountPath: /etc/larmor/settings, readOnly: true }
            - { name: tls, mountPath: /etc/larmor/tls, readOnly: true }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - name: state
          persistentVolumeClaim: { claimName: larmor-state }
        - name: runs
          persistentVolumeClaim: { claimName: larmor-runs }
        - name: settings
          configMap: { name: larmor-settings }
        - name: tls
          secret: { secretName: larmor-tls, defaultMode: 0440 }
        - name: tmp
          emptyDir: {}
