#pragma once

#include <string>

#include "e2e/harness/support.h"

// Kubernetes objects from the short descriptions in scenario files (see e2e/scenarios/README.md).
namespace evenkeel::e2e {

// A Ready node.
Json NodeObject(const std::string& name, const Json& description);

// The status of a node whose Ready condition is "True", "False" or "Unknown".
Json NodeReadiness(const std::string& ready);

Json PodTemplate(const std::string& workload, const Json& description);

// A ReplicaSet, Deployment or StatefulSet that owns the pods of this template.
Json ControllerObject(const std::string& kind, const std::string& workload, const Json& pod_template, int replicas);

Json ListObject(const Json& items);

// One of our own resources. `spec` is YAML.
Json PolicyObject(const std::string& name, const std::string& spec);
Json ProfileObject(const std::string& name, const std::string& spec);

}  // namespace evenkeel::e2e
