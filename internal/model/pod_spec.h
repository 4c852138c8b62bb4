#pragma once

#include <cstdint>

#include "internal/model/constraints.h"
#include "internal/model/resources.h"

namespace evenkeel::model {

inline const Symbol kDefaultScheduler("default-scheduler");

enum class ContainerRole : uint8_t { kRegular, kInit, kSidecar };

struct Container {
  Symbol name;
  Symbol image;
  ContainerRole role = ContainerRole::kRegular;
  ResourceList requests;  // With limits filling in for missing requests.
  // Set only while a placed container holds other amounts than `requests`, because a resize is under way: the larger of
  // spec, status requests and allocatedResources, leaving out spec when the resize is infeasible.
  ResourceList held;
  EVENKEEL_INTERNABLE(Container, name, image, role, requests, held)
};

// What a whole pod takes from a node.
struct Demand {
  Resources requests;  // `pods` is 1.
  // As NodeResourcesFit scores them: a container without a request counts as 100m and 200 MiB.
  int64_t scoring_cpu = 0;
  int64_t scoring_memory = 0;
  // The same for the pod that is being placed, whose pod-level requests that score does not read.
  int64_t incoming_cpu = 0;
  int64_t incoming_memory = 0;
  EVENKEEL_INTERNABLE(Demand, requests, scoring_cpu, scoring_memory)
};

// The part of a spec that most workloads leave out or have alike, and so share.
struct SpecExtras {
  ResourceList pod_requests;  // spec.resources.requests.
  ResourceList overhead;
  List<HostPort> host_ports;   // Of regular containers and sidecars; hostNetwork defaults them to containerPort.
  List<Symbol> claims;         // The names of persistentVolumeClaim volumes' claims.
  List<Symbol> local_volumes;  // The names of emptyDir and hostPath volumes.
  Symbol scheduler_name = kDefaultScheduler;  // Never empty.
  int32_t priority = 0;
  bool has_resource_claims = false;
  bool has_ephemeral_claims = false;  // Generic ephemeral volumes.
  bool has_scheduling_gates = false;
  EVENKEEL_INTERNABLE(SpecExtras, pod_requests, overhead, host_ports, claims, local_volumes, priority)
};

// The part of a pod's or a template's spec that decides where it may run. Replicas share one. Build it with MakeSpec.
struct PodSpec {
  List<Container> containers;  // Init containers and sidecars in their declared order, then the regular ones.
  Interned<NodeRules> node_rules;
  List<AffinityTerm> affinity;
  List<SpreadConstraint> spread;
  Interned<SpecExtras> extras;

  Interned<Demand> demand;  // Derived.
  EVENKEEL_INTERNABLE(PodSpec, containers, node_rules, affinity, spread, extras)
};

// Derives `demand`, merges (mis)matchLabelKeys into the selectors as the API server does, and interns the result.
Interned<PodSpec> MakeSpec(PodSpec spec, const Labels& pod_labels);

}  // namespace evenkeel::model
