#include "internal/kube/decoder.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "internal/kube/limits.h"

namespace evenkeel::kube {
namespace {

// A length-delimited protobuf field of under 128 bytes.
std::string Field(int number, const std::string& bytes) {
  return std::string{static_cast<char>(number << 3 | 2), static_cast<char>(bytes.size())} + bytes;
}
std::string Enveloped(const std::string& message) { return std::string("k8s\0", 4) + Field(2, message); }
std::string NamedObject(const std::string& name) { return Field(1, Field(1, name) + Field(6, "7")); }
std::string EventFrame(const std::string& type, const std::string& object) {
  return Field(1, type) + Field(2, Field(1, Enveloped(object)));
}
std::string NodeName(const Item& item) { return std::get<model::Node>(std::get<model::Object>(item)).name.str(); }

TEST(FrameSplitter, GivesTheSameFramesWhereverTheBytesAreCut) {
  using std::string_literals::operator""s;
  for (const auto& [encoding, bytes] :
       {std::pair(Encoding::kProtobuf, "\0\0\0\3one\0\0\0\3two"s), std::pair(Encoding::kJson, "one\r\n\ntwo\n"s)}) {
    for (size_t step = 1; step <= bytes.size(); ++step) {
      FrameSplitter splitter(encoding);
      std::vector<std::string> frames;
      const auto keep = [&](absl::string_view frame) { return frames.emplace_back(frame), absl::OkStatus(); };
      for (size_t at = 0; at < bytes.size(); at += step) ASSERT_TRUE(splitter.Feed(bytes.substr(at, step), keep).ok());
      EXPECT_THAT(frames, testing::ElementsAre("one", "two"));
      EXPECT_FALSE(splitter.inside_frame());
    }
  }
}

TEST(FrameSplitter, RefusesAnOversizedFrameBeforeItEnds) {
  const auto ignore = [](absl::string_view) { return absl::OkStatus(); };
  EXPECT_FALSE(FrameSplitter(Encoding::kProtobuf).Feed("\x7f\xff\xff\xff", ignore).ok());
  EXPECT_FALSE(FrameSplitter(Encoding::kJson).Feed(std::string(kMaxObjectBytes + 1, 'x'), ignore).ok());
}

TEST(Decoder, ReadsAPageAndRefusesEveryPartOfOne) {
  const std::string body =
      Enveloped(Field(1, Field(2, "9") + Field(3, "next")) + Field(2, NamedObject("a")) + Field(2, NamedObject("b")));
  Decoder decoder(model::Kind::kNode);
  const Page page = decoder.DecodePage(body, Encoding::kProtobuf).value();
  EXPECT_EQ(page.resource_version, "9");
  EXPECT_EQ(page.continue_token, "next");
  ASSERT_EQ(page.items.size(), 2);
  EXPECT_EQ(NodeName(page.items[1]), "b");
  for (size_t size = 0; size < body.size(); ++size) {
    EXPECT_FALSE(decoder.DecodePage(body.substr(0, size), Encoding::kProtobuf).ok()) << size;
  }
}

TEST(Decoder, TakesNoOtherAnswerForAnEmptyList) {
  for (const char* body : {"", "{}", "[]", "<html>Sign in</html>", R"({"items": []})"}) {
    EXPECT_FALSE(Decoder(model::Kind::kPod).DecodePage(body, Encoding::kJson).ok()) << body;
  }
}

TEST(Decoder, ReadsEachTypeOfEvent) {
  Decoder decoder(model::Kind::kNode);
  const auto decode = [&](const std::string& frame) { return decoder.DecodeEvent(frame, Encoding::kProtobuf); };
  const WatchEvent deleted = decode(EventFrame("DELETED", NamedObject("a"))).value();
  EXPECT_EQ(deleted.type, WatchEvent::Type::kDelete);
  EXPECT_EQ(NodeName(deleted.item), "a");
  EXPECT_EQ(decode(EventFrame("BOOKMARK", NamedObject(""))).value().resource_version, "7");
  EXPECT_TRUE(absl::IsOutOfRange(decode(EventFrame("ERROR", "\x30\x9a\x03")).status()));
  EXPECT_FALSE(decode(EventFrame("ADDED", NamedObject(""))).ok());
  EXPECT_FALSE(decode(EventFrame("RENAMED", NamedObject("a"))).ok());
  EXPECT_TRUE(absl::IsOutOfRange(
      decoder.DecodeEvent(R"({"type": "ERROR", "object": {"code": 410}})", Encoding::kJson).status()));
}

TEST(Decoder, LeavesACustomResourcesSpecToItsReader) {
  const auto event =
      Decoder(CustomKind::kProfile)
          .DecodeEvent(
              R"({"type": "ADDED", "object": {"metadata": {"name": "p", "resourceVersion": "3", "managedFields": [{}]}, "spec": 7}})",
              Encoding::kJson);
  EXPECT_EQ(std::get<CustomObject>(event.value().item).json,
            R"({"metadata":{"name":"p","resourceVersion":"3"},"spec":7})");
}

}  // namespace
}  // namespace evenkeel::kube
