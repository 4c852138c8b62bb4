#include "internal/codec/yaml.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "absl/strings/str_cat.h"
#include "absl/strings/substitute.h"

namespace evenkeel::codec {
namespace {

using nlohmann::json;
using testing::HasSubstr;

// The documents as a JSON list, or the error.
std::string ReadAsJson(absl::string_view text) {
  const auto documents = ReadDocuments(text);
  if (!documents.ok()) return std::string(documents.status().message());
  json values = json::array();
  for (const Document& document : *documents) values.push_back(document.value());
  return values.dump();
}

TEST(ReadDocuments, ReadsFilesAsPeopleSaveThem) {
  for (const std::string& text : std::vector<std::string>{
           "a: [1, b]",
           "\uFEFFa: [1, b]\n",
           "a:\r\n- 1\r\n- b\r\n",
           "---\n# Nothing.\n---\na: [1, b] # Note\n...\n---\n",
           "{\n\t\"a\": [1,\n\t\t\"b\"]\n}",
           std::string("\xFF\xFE"
                       "a\0:\0 \0[\0"
                       "1\0,\0b\0]\0",
                       18),
       }) {
    EXPECT_EQ(ReadAsJson(text), R"([{"a":[1,"b"]}])") << text;
  }
  EXPECT_EQ(ReadAsJson(""), "[]");
  EXPECT_EQ(ReadAsJson("a: 1\n---\nb: 2"), R"([{"a":1},{"b":2}])");
}

TEST(ReadDocuments, ReadsJsonsEscapesOfEmoji) {
  const auto documents = ReadDocuments(R"({"a": "\ud83d\ude80", "b": "\\ud83d\\ude80"})");
  ASSERT_TRUE(documents.ok()) << documents.status();
  EXPECT_EQ(documents->front().value().at("a"), "\U0001F680");
  EXPECT_EQ(documents->front().value().at("b"), R"(\ud83d\ude80)");
}

TEST(ReadDocuments, ReadsJsonObjectsInARow) {
  for (const char* between : {"", " ", "\n", "\r\n\r\n", "\n---\n", "\n--- "}) {
    EXPECT_EQ(ReadAsJson(absl::StrCat(R"({"a": "}{"})", between, R"({"b": "\ud83d\ude80"})", "\n")),
              "[{\"a\":\"}{\"},{\"b\":\"\U0001F680\"}]")
        << between;
  }
  EXPECT_EQ(ReadAsJson("{\"a\": 1}\n---\nb: 2"), R"([{"a":1},{"b":2}])");
  EXPECT_EQ(ReadAsJson(R"({a: '\ud83d\ude80'})"), R"([{"a":"\\ud83d\\ude80"}])");
  const auto documents = ReadDocuments("\n{\n\"a\": 1\n}{}\n{\n\"b\": 2\n}\n");
  ASSERT_TRUE(documents.ok()) << documents.status();
  EXPECT_EQ(documents->back().LineOf("b"), 6);
}

TEST(ReadDocuments, NamesTheLineOfAMistakeInALaterJsonObject) {
  EXPECT_THAT(std::string(ReadDocuments("{\"a\": 1}\n{\n\"b\": \"\\ud83d\\ude80\"\n\"c\": 3}").status().message()),
              ::testing::StartsWith("line 4: not valid"));
}

TEST(ReadDocuments, ResolvesScalarsAsKubectlDoes) {
  EXPECT_EQ(ReadAsJson("[yes, Off, ~, '', 'yes', !!str 1, 010, 0x10, 1_000, -1.5, 1e3, 5m, 1.2.3, -, 1:30]"),
            R"([[true,false,null,"","yes","1",8,16,1000,-1.5,1000.0,"5m","1.2.3","-","1:30"]])");
}

TEST(ReadDocuments, OwnKeysBeatMergedOnesAndEarlierMergesBeatLater) {
  EXPECT_EQ(ReadAsJson("[&a {p: 1, q: 1}, &b {q: 2, r: 2}, {<<: [*a, *b], p: 3}, *b]"),
            R"([[{"p":1,"q":1},{"q":2,"r":2},{"p":3,"q":1,"r":2},{"q":2,"r":2}]])");
}

TEST(ReadDocuments, NamesTheLineOfAFault) {
  const std::pair<std::string, std::string> cases[] = {
      {"a: 1\nb: 2\na: 3", "line 3: the key \"a\" appears twice"},
      {"a:\n\tb: 1", "no tabs in indentation"},
      {"```yaml\na: 1", "remove the Markdown fence"},
      {"a:\u00A0b\nc: d", "replace the non-breaking spaces"},
      {"? " + std::string(kMaxKeyBytes + 1, 'k') + "\n: 1", "line 1: a key is over 4096 bytes"},
      {"a: 1\nb: \"open", "line 2: not valid YAML"},
      {"a: 1\nb: caf\xE9 au lait", "line 2: invalid trailing UTF-8 octet"},
      {"a: &self [*self]", "line 1: no anchor \"self\""},
      {"a: 1\nb: {{ .Values.b }}", "line 2: a key must be plain text"},
      {"<<: 1", "line 1: only mappings can be merged"},
      {"a: !env HOME", "line 1: unknown tag"},
  };
  for (const auto& [text, error] : cases) EXPECT_THAT(ReadAsJson(text), HasSubstr(error));
}

TEST(ReadDocuments, RefusesInputPastItsLimits) {
  const auto nested = [](int depth, const std::string& core) {
    return std::string(depth, '[') + core + std::string(depth, ']');
  };
  EXPECT_TRUE(ReadDocuments(nested(kMaxYamlDepth, "")).ok());
  EXPECT_THAT(ReadAsJson(nested(kMaxYamlDepth + 1, "")), HasSubstr("nested over 100"));
  EXPECT_THAT(ReadAsJson(nested(1'000'000, "")), HasSubstr("nested over 100"));
  EXPECT_THAT(ReadAsJson("- &a " + nested(60, "") + "\n- " + nested(60, "*a")), HasSubstr("nested over 100"));
  EXPECT_THAT(ReadAsJson(std::string((4 << 20) + 1, ' ')), HasSubstr("limit of 4 MiB"));

  std::string doubling = absl::StrCat("- &a0 ", std::string(10'000, 'x'), "\n");
  for (int i = 0; i < 40; ++i) doubling += absl::Substitute("- &a$0 [*a$1, *a$1]\n", i + 1, i);
  EXPECT_THAT(ReadAsJson(doubling), HasSubstr("aliases expand to over 64 MiB"));
}

TEST(ReadDocuments, HandsOverAListsItemsWithoutKeepingThem) {
  json items;
  const auto keep_two = [&](json item) {
    items.push_back(std::move(item));
    return items.size() <= 2 ? absl::OkStatus() : absl::InvalidArgumentError("enough");
  };
  const auto documents = ReadDocuments("items: [{items: [1]}, 2]\nkind: List", {.on_item = keep_two});
  ASSERT_TRUE(documents.ok()) << documents.status();
  EXPECT_EQ(items.dump(), R"([{"items":[1]},2])");
  EXPECT_EQ(documents->front().value().dump(), R"({"items":[],"kind":"List"})");
  EXPECT_EQ(ReadDocuments("items:\n- 3", {.on_item = keep_two}).status().message(), "line 2: enough");
}

TEST(Document, FindsTheLineOfAPathOrOfItsNearestAncestor) {
  const auto documents = ReadDocuments("a:\n- x\n- b: 1\n  b.c: 2\nfile: |\n  p: 1\n  q: 2\nquoted: \"p: 1\\nq: 2\"\n");
  ASSERT_TRUE(documents.ok()) << documents.status();
  const Document& document = documents->front();
  EXPECT_EQ(document.LineOf("a[1].b"), 3);
  EXPECT_EQ(document.LineOf("a[1].b.c"), 4);
  EXPECT_EQ(document.LineOf("a[7].b"), 1);
  EXPECT_EQ(document.ReadEmbedded("file", "p: 1\nq: 2")->front().LineOf("q"), 7);
  EXPECT_EQ(document.ReadEmbedded("quoted", "p: 1\nq: 2")->front().LineOf("q"), 8);
}

TEST(WriteYaml, QuotesWhatAReaderWouldTakeForSomethingElse) {
  for (const char* text :
       {"", "true", "no", "y", "null", "~", "1", "010", "1e3", "0o7", "0b1", "1:30", "2027-01-04", ".inf", "<<"}) {
    EXPECT_EQ(WriteYaml({{"key", text}}), absl::StrCat("key: \"", text, "\"\n"));
  }
  EXPECT_EQ(WriteYaml(json::parse(R"({"b": ["5m", 25, true], "a": {}})")), "a: {}\nb:\n  - 5m\n  - 25\n  - true\n");
}

TEST(WriteYaml, KeepsAnyTextAsText) {
  for (const char* text :
       {"a: b",       "#x",  "*x", "- x", " x ", "x\ny\n", "x\n\n", "\x1b[2J", "\"'", "é☃😀",   "\x7f",
        "a \u2028 b", "? x", "?",  "a:",  "-",   "a #b",   "%",     "@",       "---", "a\r\nb"}) {
    const json value = {{text, text}};
    EXPECT_EQ(ReadAsJson(WriteYaml(value)), json::array({value}).dump());
  }
  EXPECT_EQ(WriteYaml({{"key", "a\xFF"}}), "key: \"a\\ufffd\"\n");
}

}  // namespace
}  // namespace evenkeel::codec
