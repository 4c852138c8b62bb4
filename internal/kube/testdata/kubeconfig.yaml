apiVersion: v1
kind: Config
current-context: plugin
contexts:
  - name: plugin
    context: {cluster: main, user: plugin, namespace: shop}
  - name: files
    context: {cluster: main, user: files}
clusters:
  - name: main
    cluster:
      server: https://[::1]:6443/prefix
      certificate-authority-data: cGVt
      tls-server-name: api.invalid
      proxy-url: http://me:word@127.0.0.1:3128
      extensions:
        - name: client.authentication.k8s.io/exec
          extension: {audience: main, retries: 3}
users:
  - name: plugin
    user:
      as: someone
      as-groups: [readers]
      exec:
        apiVersion: client.authentication.k8s.io/v1
        command: ./login
        args: [--cluster, main]
        env: [{name: REGION, value: north}]
        provideClusterInfo: true
  - name: files
    user: {client-certificate: tls.crt, client-key: tls.key, tokenFile: token}
