#include "internal/cache/cache.h"

#include <algorithm>
#include <set>

#include "absl/strings/str_cat.h"
#include "internal/cache/apply.h"
#include "internal/cache/reflector.h"

namespace evenkeel::cache {
namespace {

Health Unwatched(const kube::KindInfo& info) {
  return {.resource = info.resource.plural, .message = absl::StrCat(info.resource.plural, " are not watched")};
}

}  // namespace

// The owner's side of one reflector.
class Cache::Feed {
 public:
  Feed(Cache& cache, kube::AnyKind kind)
      : cache_(cache),
        kind_(kind),
        link_{.heard_at = cache.client_.clock().Uptime()},
        reflector_(cache.client_, kind, cache.options_) {}

  void Drain(const Observer& observer) {
    Inbox::Mail mail = reflector_.Take();
    for (Update& update : mail.updates) {
      std::visit([&](auto kind) { Apply(kind, update, observer); }, kind_);
      synced_ |= update.type == Update::Type::kEndList;
    }
    link_ = std::move(mail.link);

    Health now = health();
    if (now.state == reported_.state && now.message == reported_.message) return;
    reported_ = std::move(now);
    if (observer.on_health) observer.on_health(reported_);
  }

  Health health() const {
    const Options& options = cache_.options_;
    Health health{.resource = kube::InfoOf(kind_).resource.plural,
                  .synced = synced_,
                  .silence = cache_.client_.clock().Uptime() - link_.heard_at,
                  .message = std::string(link_.failure.message())};
    if (absl::IsPermissionDenied(link_.failure)) {
      health.state = Health::State::kForbidden;
    } else if (absl::IsNotFound(link_.failure)) {
      health.state = Health::State::kNotInstalled;
    } else if (!link_.failure.ok()) {
      health.state = Health::State::kOutOfTouch;
    } else if (link_.listing) {
      health.message = absl::StrCat("listing ", health.resource);
    } else if (health.silence > options.watch_timeout * 1.5 + options.watch_grace) {
      health.state = Health::State::kOutOfTouch;
      health.message = absl::StrCat("the server is silent about ", health.resource);
    } else {
      health.state = Health::State::kLive;
    }
    return health;
  }

  bool EnsureFresh(absl::Duration max_age) {
    const absl::Duration now = cache_.client_.clock().Uptime();
    const absl::Duration age = now - link_.caught_up_at;
    const bool checking = link_.caught_up_at < asked_at_;
    if (age > max_age / 2 && !checking) {
      asked_at_ = now;
      reflector_.CatchUpTo(now);
    }
    return age <= max_age;
  }

  void RequestStop() { reflector_.RequestStop(); }

 private:
  void Apply(model::Kind kind, Update& update, const Observer& observer) {
    model::Cluster& cluster = cache_.cluster_;
    const Event event{.kind = kind, .initial = !synced_};
    switch (update.type) {
      case Update::Type::kPut:
        return PutObject(cluster, std::get<model::Object>(std::move(update.item)), event, observer.on_change);
      case Update::Type::kDelete:
        return DeleteObject(cluster, std::get<model::Object>(update.item), event, observer.on_change);
      case Update::Type::kBeginList:
        return cluster.BeginRelist(kind);
      case Update::Type::kEndList:
        for (const model::Object& gone : cluster.Unlisted(kind)) DeleteObject(cluster, gone, event, observer.on_change);
    }
  }

  void Apply(kube::CustomKind kind, Update& update, const Observer& observer) {
    std::map<std::string, std::string>& objects = cache_.custom_[kind];
    const auto erase = [&](const std::string& name) {
      if (objects.erase(name) > 0 && observer.on_custom) observer.on_custom(kind, name, nullptr);
    };
    switch (update.type) {
      case Update::Type::kPut: {
        auto& object = std::get<kube::CustomObject>(update.item);
        unlisted_.erase(object.name);
        std::string& stored = objects[object.name];
        if (stored == object.json) return;
        stored = std::move(object.json);
        if (observer.on_custom) observer.on_custom(kind, object.name, &stored);
        return;
      }
      case Update::Type::kDelete:
        return erase(std::get<kube::CustomObject>(update.item).name);
      case Update::Type::kBeginList:
        for (const auto& entry : objects) unlisted_.insert(entry.first);
        return;
      case Update::Type::kEndList:
        for (const std::string& name : std::exchange(unlisted_, {})) erase(name);
    }
  }

  Cache& cache_;
  const kube::AnyKind kind_;
  Link link_;
  bool synced_ = false;
  Health reported_;
  absl::Duration asked_at_ = -absl::InfiniteDuration();
  std::set<std::string> unlisted_;  // The custom resources that the current list has not brought yet.
  Reflector reflector_;
};

Cache::Cache(kube::Client& client, Options options) : client_(client), options_(std::move(options)) {
  for (const kube::CustomKind kind : {kube::CustomKind::kPolicy, kube::CustomKind::kProfile}) {
    custom_[kind] = {};
    if (options_.watch_custom_resources) custom_feeds_[kind] = std::make_unique<Feed>(*this, kind);
  }
}

Cache::~Cache() {
  ForEachFeed([](Feed& feed) { feed.RequestStop(); });
}

void Cache::ForEachFeed(absl::FunctionRef<void(Feed&)> visit) const {
  for (const auto& entry : custom_feeds_) visit(*entry.second);
  for (const auto& entry : feeds_) visit(*entry.second);
}

void Cache::SetKinds(model::Kinds kinds) {
  for (const model::Kind kind : kube::Members(kube::AllKinds())) {
    if (kinds.Has(kind)) {
      if (!feeds_.contains(kind)) feeds_[kind] = std::make_unique<Feed>(*this, kind);
    } else if (feeds_.erase(kind) > 0) {
      cluster_.BeginRelist(kind);
      for (const model::Object& object : cluster_.Unlisted(kind)) cluster_.Erase(object);
    }
  }
}

void Cache::Drain(const Observer& observer) {
  ForEachFeed([&](Feed& feed) { feed.Drain(observer); });
}

const std::map<std::string, std::string>& Cache::custom(kube::CustomKind kind) const { return custom_.at(kind); }

std::vector<Health> Cache::health() const {
  std::vector<Health> all;
  ForEachFeed([&](const Feed& feed) { all.push_back(feed.health()); });
  return all;
}

Health Cache::health(model::Kind kind) const {
  return feeds_.contains(kind) ? feeds_.at(kind)->health() : Unwatched(kube::InfoOf(kind));
}

Health Cache::health(kube::CustomKind kind) const {
  return custom_feeds_.contains(kind) ? custom_feeds_.at(kind)->health() : Unwatched(kube::InfoOf(kind));
}

bool Cache::Live(model::Kinds kinds) const {
  return std::ranges::all_of(custom_feeds_, [](const auto& entry) { return entry.second->health().live(); }) &&
         std::ranges::all_of(kube::Members(kinds), [&](model::Kind kind) { return health(kind).live(); });
}

bool Cache::EnsureFresh(absl::Duration max_age) {
  max_age = std::max(max_age, absl::Seconds(2));
  bool fresh = true;
  for (const auto& entry : custom_feeds_) fresh &= entry.second->EnsureFresh(max_age);
  for (const model::Kind kind : {model::Kind::kPod, model::Kind::kNode, model::Kind::kNamespace}) {
    if (feeds_.contains(kind)) fresh &= feeds_.at(kind)->EnsureFresh(max_age);
  }
  return fresh;
}

}  // namespace evenkeel::cache
