#include <doctest/doctest.h>

#include <nlohmann/json.hpp>
#include <random>
#include <windrow/host/json.hpp>

#include "support/shell.hpp"

namespace {

using namespace windrow::detail;

nlohmann::json converted(const Json& json) {
  if (json.kind == Json::Kind::Null) return nullptr;
  if (json.kind == Json::Kind::String) return json.text;
  if (json.kind < Json::Kind::String) return nlohmann::json::parse(json.text);
  const bool is_list = json.kind == Json::Kind::List;
  auto result = is_list ? nlohmann::json::array() : nlohmann::json::object();
  for (const Json& item : json.items)
    (is_list ? result[result.size()] : result[item.key]) = converted(item);
  return result;
}

const std::string sample =
    R"({"a": [1, -0.5e-3, true, false, null, []], "b\n\u00e9\ud83c\udf3e\/": {"": "x\\\""}, "c": {}})";

TEST_CASE("the JSON reader agrees with nlohmann-json on a text and on its mutations") {
  const std::string alphabet = "{}[],:\"\\ \n-+.eE019ud/tx";
  std::mt19937 random{1};
  for (int round = 0; round < 5000; ++round) {
    std::string text = sample;
    for (int edit = 0; edit < round % 3; ++edit)
      text.replace(random() % text.size(), random() % 2, random() % 2,
                   alphabet[random() % alphabet.size()]);
    CAPTURE(text);
    const auto ours = parse_json(text);
    REQUIRE(ours.ok() == nlohmann::json::accept(text));
    if (ours) REQUIRE(converted(*ours) == nlohmann::json::parse(text));
  }
}

TEST_CASE("byte-order marks and UTF-16 change nothing") {
  const std::u16string wide = u"[\"\u00e9\U0001F33E\"]\r\n";
  std::string little;
  std::string big;
  for (const char16_t unit : wide) {
    little += {static_cast<char>(unit), static_cast<char>(unit >> 8)};
    big += {static_cast<char>(unit >> 8), static_cast<char>(unit)};
  }
  for (const std::string& text : {little, big, "\xFF\xFE" + little, "\xFE\xFF" + big,
                                  std::string{"\xEF\xBB\xBF[\"\u00e9\U0001F33E\"]"}})
    CHECK(parse_json(text)->items.at(0).text == "\u00e9\U0001F33E");
}

TEST_CASE("a refusal names the line, and deep nesting is refused") {
  CHECK(parse_json("{\r\n\"a\": 1,\r\n}").status().message().starts_with("line 3: "));
  CHECK(windrow::test::contains(parse_json(std::string(1'000'000, '[')).status().message(),
                                "nesting"));
}

TEST_CASE("any bytes make a valid JSON string, and valid text survives") {
  const std::string text = "a\"\\\n\x1b\u00e9\u202e\u2069\U0001F33E";
  CHECK(nlohmann::json::parse(json_string(text)) == text);
  std::mt19937 random{2};
  for (int round = 0; round < 5000; ++round) {
    std::string bytes;
    for (int i = 0; i < 6; ++i) bytes += static_cast<char>(random() | (round % 2 == 0 ? 0x80 : 0));
    REQUIRE(nlohmann::json::accept(json_string(bytes)));
  }
}

TEST_CASE("printable text has no controls or stray bytes") {
  CHECK(printable("caf\u00e9 \x1b[0m\n\xff\xc2\x9b\xed\xa0\x80") ==
        "caf\u00e9 \\x1b[0m\\x0a\\xff\\xc2\\x9b\\xed\\xa0\\x80");
}

}  // namespace
