// Reads any bytes as every kind of field, with no schema, and as a FlexBuffer. All that the readers
// hand out must lie inside the buffer.
#include <windrow/flatbuffers/flex.hpp>
#include <windrow/flatbuffers/reader.hpp>

#include "require.hpp"

namespace {

using namespace windrow;
using test::require;

class Walk {
 public:
  explicit Walk(std::span<const Byte> file) : file_{file} {}

  void visit(fb::Table table, int depth) {
    if (!table || depth > 8 || --budget_ < 0) return;
    for (int slot = -1; slot < 10; ++slot) {
      const bool is_set = table.get<bool>(slot) || table.get<std::int64_t>(slot) != 0;
      require(!is_set || table.has(slot), "an absent field has its default");
      const Name name = table.string(slot);
      check_inside({name.data, name.size});
      visit_ends(table.vector<bool>(slot));
      visit_ends(table.vector<std::int16_t>(slot));
      visit_ends(table.vector<std::int64_t>(slot));
      visit_ends(table.vector<Name>(slot));
      visit_ends(table.vector<fb::Table>(slot), depth);
      visit(table.table(slot), depth + 1);
      visit(table.member(slot, 1), depth + 1);
    }
  }

  void visit(const flex::Value& value, int depth) {
    if (!value || depth > 8 || --budget_ < 0) return;
    const Name text = value.string();
    check_inside({text.data, text.size});
    require(value.get<bool>() || value.get<std::int64_t>() == 0, "only 0 is false");
    require(value.get<std::int32_t>() <= 0 || value.get<float>() > 0, "conversions keep the sign");
    require(!value[-1] && !value[value.size()], "there is nothing beyond the ends");
    for (const Index at : {Index{0}, value.size() - 1}) {
      const Name key = value.key(at);
      check_inside({key.data, key.size});
      visit(value[at], depth + 1);
    }
    visit(value["shift"], depth + 1);
  }

 private:
  /// The first and the last element, and the places on either side of them.
  template <typename T>
  void visit_ends(const fb::Vector<T>& vector, int depth = 0) {
    check_inside(vector.bytes());
    for (const Index at : {Index{-1}, Index{0}, vector.size() - 1, vector.size()}) {
      const T element = vector[at];
      if constexpr (std::is_same_v<T, fb::Table>)
        visit(element, depth + 1);
      else if constexpr (std::is_same_v<T, Name>)
        check_inside({element.data, element.size});
      else
        require(element == T{} || (at >= 0 && at < vector.size()), "a missing element is 0");
    }
  }

  void check_inside(std::span<const Byte> part) const {
    require(part.empty() || (part.data() >= file_.data() &&
                             part.data() + part.size() <= file_.data() + file_.size()),
            "a vector lies inside the buffer");
  }

  std::span<const Byte> file_;
  int budget_ = 100;
};

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::span<const Byte> file{data, size};
  for (fb::Reader reader : {fb::Reader{file}, fb::Reader::size_prefixed(file)}) {
    const fb::Table root = reader.root();
    require(static_cast<bool>(root) == reader.ok(), "a missing root counts as damage");
    require(!reader.has_identifier("TFL3") || size >= 8, "an identifier follows the root offset");
    Walk{file}.visit(root, 0);
  }
  flex::Reader reader{file};
  Walk{file}.visit(reader.root(), 0);
  return 0;
}
