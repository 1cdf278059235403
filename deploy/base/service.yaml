apiVersion: v1
kind: Service
metadata:
  name: larmor
  labels:
    app.kubernetes.io/name: larmor
spec:
  # There is no other replica, and users must reach one whose disk is full, to delete jobs.
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/name: larmor
  ports:
    - name: https
      port: 8443
      targetPort: https
