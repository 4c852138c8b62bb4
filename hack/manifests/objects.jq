# From the objects of install.yaml, as an array, to the other forms.

def operator_role: first(.[] | select(.kind == "ClusterRole" and .metadata.name == "evenkeel-manager"));
def deployment: first(.[] | select(.kind == "Deployment"));
def crds: .[] | select(.kind == "CustomResourceDefinition");

# The chart's files/rbac.yaml.
def chart_rbac: {objects: map(select(.apiVersion | startswith("rbac.")))};

# What the bundle carries beside its ClusterServiceVersion and the CRDs. The Role is here and not under the
# ClusterServiceVersion's `permissions`, which OLM widens to all namespaces: every Secret would be readable.
def bundle_objects:
  .[]
  | select(.kind | IN("Namespace", "CustomResourceDefinition", "ServiceAccount", "Deployment") | not)
  | select(.metadata.name != "evenkeel-manager")
  | del(.metadata.namespace, .subjects[]?.namespace);

# Gives each descriptor the description of its field, and fails on one whose field is gone.
def describe($schema):
  map(. as $descriptor | .description = (
    reduce (.path | split("."))[] as $field ($schema; .properties[$field]) | .description
    // error("the descriptor \($descriptor.path) names no field of the CRD")));

def cluster_service_version($base; $version; $icon; $examples):
  . as $objects
  | deployment as $deployment
  | $deployment.spec.template.spec as $pod
  | $base
  | .metadata.name = "evenkeel.v\($version)"
  | .metadata.annotations += {"alm-examples": ($examples | tojson), containerImage: $pod.containers[0].image}
  # The catalog holds one version, which must be able to replace any earlier one.
  | .metadata.annotations["olm.skipRange"] = "<\($version)"
  | .spec.version = $version
  | .spec.icon = [{base64data: ($icon | @base64), mediatype: "image/svg+xml"}]
  | .spec.relatedImages = [$pod.containers[] | {name, image}]
  | .spec.customresourcedefinitions.owned[] |= (
      . as $owned
      | ($objects | crds | select(.metadata.name == $owned.name) | .spec.versions[0].schema.openAPIV3Schema) as $schema
      | .specDescriptors |= describe($schema.properties.spec)
      | .statusDescriptors |= describe($schema.properties.status))
  | .spec.install = {strategy: "deployment", spec: {
      clusterPermissions: [{serviceAccountName: $pod.serviceAccountName, rules: ($objects | operator_role.rules)}],
      deployments: [$deployment | {name: .metadata.name, label: .metadata.labels, spec}]}};

# From the bundle's manifests to a file-based catalog. With no bundle image, the catalog carries the manifests itself.
def catalog($bundle_image):
  first(.[] | select(.kind == "ClusterServiceVersion")) as $csv
  | {schema: "olm.package", name: "evenkeel", defaultChannel: "candidate", icon: $csv.spec.icon[0]},
    {schema: "olm.channel", package: "evenkeel", name: "candidate",
     entries: [{name: $csv.metadata.name, skipRange: $csv.metadata.annotations["olm.skipRange"]}]},
    {schema: "olm.bundle", package: "evenkeel", name: $csv.metadata.name, image: $bundle_image,
     relatedImages: $csv.spec.relatedImages,
     properties: [
       {type: "olm.package", value: {packageName: "evenkeel", version: $csv.spec.version}},
       (crds.spec | {type: "olm.gvk", value: {group, kind: .names.kind, version: .versions[0].name}}),
       if $bundle_image == "" then
         .[] | {type: "olm.bundle.object", value: {data: (tojson | @base64)}}
       else
         {type: "olm.csv.metadata", value: (($csv.metadata | {annotations, labels}) + ($csv.spec | {
           crdDescriptions: .customresourcedefinitions, description, displayName, installModes, keywords, maturity,
           minKubeVersion, provider}))}
       end]};

# Leaves out what Helm adds, so that the chart's objects can be compared with kustomize's.
def comparable:
  map(select(.kind != "Namespace")
    | del(.metadata.annotations["helm.sh/resource-policy"])
    | del((.metadata, .spec.template.metadata).labels["app.kubernetes.io/" + ("instance", "version", "managed-by")])
    | del(.metadata.annotations | select(. == {})))
  | sort_by(.kind, .metadata.name);
