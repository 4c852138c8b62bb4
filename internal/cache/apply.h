#pragma once

#include <functional>

#include "internal/cache/cache.h"

namespace evenkeel::cache {

using OnChange = std::function<void(const Event&)>;

// These change the cluster, and tell `on_change`, if it is set, of what matters. `event` brings the kind and `initial`.
void PutObject(model::Cluster& cluster, model::Object object, Event event, const OnChange& on_change);
void DeleteObject(model::Cluster& cluster, const model::Object& object, Event event, const OnChange& on_change);

}  // namespace evenkeel::cache
