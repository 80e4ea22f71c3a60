# SPDX-License-Identifier: GPL-2.0 OR MIT
# Loads the host's own amdclean package, lifts the start-up taint once every partition is
# protected, and is Ready for as long as that holds. Replace the images with ones that you trust.
apiVersion: v1
kind: Namespace
metadata:
  name: amdclean
  labels:
    pod-security.kubernetes.io/enforce: privileged
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: amdclean
  namespace: amdclean
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: amdclean
rules:
  - apiGroups: [""]
    resources: [nodes]
    verbs: [get, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: amdclean
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: amdclean
subjects:
  - kind: ServiceAccount
    name: amdclean
    namespace: amdclean
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: amdclean
  namespace: amdclean
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: amdclean}
  template:
    metadata:
      labels: {app.kubernetes.io/name: amdclean}
    spec:
      serviceAccountName: amdclean
      priorityClassName: system-node-critical
      nodeSelector: {amdclean/enabled: "true"}
      tolerations:
        - operator: Exists
      terminationGracePeriodSeconds: 1
      volumes:
        - name: host
          hostPath: {path: /}
      initContainers:
        - name: load
          image: busybox:1.37
          command: [chroot, /host, /bin/sh, -c, modprobe amdclean && amdclean --status]
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext: {privileged: true}
          volumeMounts:
            - {name: host, mountPath: /host, readOnly: true, mountPropagation: HostToContainer}
        - name: lift-taint
          image: alpine/kubectl:1.33.4
          # kubectl fails on a taint that has gone, as it has when this pod restarts.
          command:
            - /bin/sh
            - -ec
            - |
              taints=$(kubectl get node "$NODE" -o 'jsonpath={.spec.taints[*].key}')
              case " $taints " in
              *" amdclean/unprotected "*) kubectl taint node "$NODE" amdclean/unprotected- ;;
              esac
          env:
            - name: NODE
              valueFrom:
                fieldRef: {fieldPath: spec.nodeName}
          securityContext:
            runAsUser: 65534
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
      containers:
        - name: report
          image: busybox:1.37
          command: [sleep, "2147483647"]
          readinessProbe:
            exec:
              command: [chroot, /host, amdclean, --status]
            periodSeconds: 30
            timeoutSeconds: 5
            failureThreshold: 1
          resources:
            requests: {cpu: 1m, memory: 16Mi}
          # Any other pod's device cgroup hides the GPUs' topology.
          securityContext: {privileged: true}
          volumeMounts:
            - {name: host, mountPath: /host, readOnly: true, mountPropagation: HostToContainer}
