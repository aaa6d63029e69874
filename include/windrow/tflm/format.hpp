/// \file
/// `printf`'s formats. A small C library's own would link its heap, and print no floats.
#pragma once

#include <cstdarg>
#include <windrow/core/arithmetic.hpp>
#include <windrow/core/standard.hpp>

namespace windrow::detail::tflm {

/// Knows the flags, widths, precisions and lengths of `diuoxXcspfFeEgG`, but for `#` on a float.
/// Anything else is printed as it stands. Floats are right to about 15 digits.
class Formatter {
 public:
  using Put = void (*)(void* context, char letter);

  Formatter(Put put, void* context, std::va_list arguments) noexcept
      : put_{put}, context_{context} {
    va_copy(arguments_, arguments);
  }
  Formatter(const Formatter&) = delete;
  Formatter& operator=(const Formatter&) = delete;
  ~Formatter() { va_end(arguments_); }

  [[gnu::cold]] void print(const char* format) noexcept {
    for (next_ = format; *next_ != '\0';) {
      const char* const start = next_;
      if (!skip('%') || !convert(read_field())) {
        next_ = start;
        put_(context_, *next_++);
      }
    }
  }

 private:
  struct Field {
    bool left = false;
    bool zeros = false;
    bool alternate = false;
    const char* plus = "";
    int width = 0;
    int precision = -1;
    int bytes = sizeof(int);
    bool is_long_double = false;
  };

  /// Text that grows at its front, as digits come.
  struct Digits {
    char letters[48];
    char* first = letters + sizeof letters;

    void prepend(char letter) noexcept { *--first = letter; }
    void prepend(std::uint64_t number, int least, unsigned base = 10, char ten = 'a') noexcept {
      for (; number != 0 || least > 0; number /= base, --least) {
        const auto digit = static_cast<int>(number % base);
        prepend(static_cast<char>(digit < 10 ? '0' + digit : ten + digit - 10));
      }
    }
    [[nodiscard]] std::string_view text() const noexcept {
      return {first, letters + sizeof letters};
    }
  };

  /// A number with so many digits after its point.
  struct Decimal {
    static constexpr int most_places = 18;

    std::uint64_t whole;
    std::uint64_t fraction = 0;
    int places;

    Decimal(double value, int wanted) noexcept
        : whole{static_cast<std::uint64_t>(value)}, places{min_of(wanted, most_places)} {
      const auto unit = static_cast<std::uint64_t>(power_of_ten(places));
      const double scaled = (value - static_cast<double>(whole)) * power_of_ten(places);
      fraction = static_cast<std::uint64_t>(scaled);
      const double rest = scaled - static_cast<double>(fraction);
      const bool is_odd = (places > 0 ? fraction : whole) % 2 != 0;
      if (rest > 0.5 || (rest == 0.5 && is_odd)) ++fraction;
      whole += fraction / unit;
      fraction %= unit;
    }
  };

  bool skip(char letter) noexcept { return *next_ == letter && *next_++ == letter; }

  int read_number() noexcept {
    if (skip('*')) return clamp(va_arg(arguments_, int), -9999, 9999);
    int number = 0;
    for (; *next_ >= '0' && *next_ <= '9'; ++next_)
      number = min_of(number * 10 + (*next_ - '0'), 9999);
    return number;
  }

  Field read_field() noexcept {
    Field field;
    for (;;) {
      if (skip('-'))
        field.left = true;
      else if (skip('0'))
        field.zeros = true;
      else if (skip('#'))
        field.alternate = true;
      else if (skip('+'))
        field.plus = "+";
      else if (skip(' '))
        field.plus = *field.plus == '+' ? "+" : " ";
      else
        break;
    }
    field.width = read_number();
    field.left = field.left || field.width < 0;
    field.width = max_of(field.width, -field.width);
    if (skip('.')) field.precision = read_number();
    if (skip('h')) field.bytes = skip('h') ? 1 : 2;
    if (skip('l')) field.bytes = skip('l') ? sizeof(long long) : sizeof(long);
    if (skip('z') || skip('t')) field.bytes = sizeof(std::size_t);
    if (skip('j')) field.bytes = sizeof(std::intmax_t);
    field.is_long_double = skip('L');
    return field;
  }

  bool convert(const Field& field) noexcept {
    switch (const char kind = *next_++) {
      case '%': put_(context_, '%'); return true;
      case 'c': {
        const auto letter = static_cast<char>(va_arg(arguments_, int));
        put_field(field, "", 0, {&letter, 1});
        return true;
      }
      case 's': put_text(field, va_arg(arguments_, const char*)); return true;
      case 'd':
      case 'i':
      case 'u':
      case 'o':
      case 'x':
      case 'X':
      case 'p': put_integer(field, kind); return true;
      case 'f':
      case 'F':
      case 'e':
      case 'E':
      case 'g':
      case 'G': put_float(field, kind); return true;
      default: return false;
    }
  }

  void put_text(const Field& field, const char* text) noexcept {
    if (text == nullptr) text = "(null)";
    std::size_t length = 0;
    while (length != static_cast<std::size_t>(max_of(field.precision, -1)) && text[length] != '\0')
      ++length;
    put_field(field, "", 0, {text, length});
  }

  void put_integer(const Field& field, char kind) noexcept {
    const int bytes = kind == 'p' ? static_cast<int>(sizeof(void*)) : field.bytes;
    const int unused_bits = 64 - 8 * bytes;
    std::uint64_t number = bytes > 4 ? va_arg(arguments_, unsigned long long)
                                     : static_cast<std::uint64_t>(va_arg(arguments_, unsigned));
    number <<= unused_bits;
    const bool is_signed = kind == 'd' || kind == 'i';
    const bool is_negative = is_signed && number >> 63 != 0;
    number = (is_negative ? 0 - number : number) >> unused_bits;

    const unsigned base = is_signed || kind == 'u' ? 10 : kind == 'o' ? 8 : 16;
    Digits digits;
    digits.prepend(number, 0, base, kind == 'X' ? 'A' : 'a');
    const auto length = static_cast<int>(digits.text().size());
    int zeros = (field.precision < 0 ? 1 : field.precision) - length;
    std::string_view prefix = is_negative ? "-" : is_signed ? field.plus : "";
    if (kind == 'p' || (field.alternate && base == 16 && number != 0))
      prefix = kind == 'X' ? "0X" : "0x";
    if (field.alternate && base == 8) zeros = max_of(zeros, 1);
    if (field.precision < 0) zeros = max_of(zeros, padding_zeros(field, prefix, digits.text()));
    put_field(field, prefix, zeros, digits.text());
  }

  void put_float(const Field& field, char kind) noexcept {
    double value = field.is_long_double ? static_cast<double>(va_arg(arguments_, long double))
                                        : va_arg(arguments_, double);
    const auto bits = std::bit_cast<std::uint64_t>(value);
    const std::string_view sign = bits >> 63 != 0 ? "-" : field.plus;
    const bool is_upper = kind < 'a';
    if ((bits >> 52 & 0x7FF) == 0x7FF) {
      const bool is_nan = bits << 12 != 0;
      return put_field(field, sign, 0,
                       is_nan ? (is_upper ? "NAN" : "nan") : (is_upper ? "INF" : "inf"));
    }
    value = std::bit_cast<double>(bits << 1 >> 1);
    const char style = static_cast<char>(kind | 0x20);
    int precision = field.precision < 0 ? 6 : field.precision;
    if (style == 'g') precision = max_of(precision - 1, 0);

    int exponent = 0;
    Decimal decimal = scientific(value, precision, exponent);
    const bool is_plain =
        value < 1e19 && (style == 'f' || (style == 'g' && exponent >= -4 && exponent <= precision));
    if (is_plain) decimal = {value, style == 'g' ? precision - exponent : precision};
    for (; style == 'g' && decimal.places > 0 && decimal.fraction % 10 == 0; --decimal.places)
      decimal.fraction /= 10;

    Digits digits;
    if (!is_plain) {
      digits.prepend(static_cast<std::uint64_t>(max_of(exponent, -exponent)), 2);
      digits.prepend(exponent < 0 ? '-' : '+');
      digits.prepend(is_upper ? 'E' : 'e');
    }
    digits.prepend(decimal.fraction, decimal.places);
    if (decimal.places > 0) digits.prepend('.');
    digits.prepend(decimal.whole, 1);
    put_field(field, sign, padding_zeros(field, sign, digits.text()), digits.text());
  }

  /// With one digit before the point. It scales just once, so that a tie stays a tie.
  static Decimal scientific(double value, int places, int& exponent) noexcept {
    int boost = 0;
    for (; value != 0 && value < 1e-200; value *= 1e100) boost += 100;
    while (value >= power_of_ten(exponent + 1)) ++exponent;
    while (value != 0 && value < 1 && value * power_of_ten(-exponent) < 1) --exponent;
    Decimal decimal{0, places};
    const int shift = decimal.places - exponent;
    const double scaled = shift < 0 ? value / power_of_ten(-shift) : value * power_of_ten(shift);
    const std::uint64_t digits = Decimal{scaled, 0}.whole;
    const auto unit = static_cast<std::uint64_t>(power_of_ten(decimal.places));
    const bool carries = digits / unit >= 10;
    decimal.whole = carries ? 1 : digits / unit;
    decimal.fraction = digits % unit;
    exponent += (carries ? 1 : 0) - boost;
    return decimal;
  }

  static double power_of_ten(int exponent) noexcept {
    double power = 1;
    while (exponent-- > 0) power *= 10;
    return power;
  }

  static int padding_zeros(const Field& field, std::string_view prefix,
                           std::string_view digits) noexcept {
    const auto length = static_cast<int>(prefix.size() + digits.size());
    return field.zeros && !field.left ? field.width - length : 0;
  }

  void put_field(const Field& field, std::string_view prefix, int zeros,
                 std::string_view text) noexcept {
    const Index spaces = field.width - std::ssize(prefix) - max_of(zeros, 0) - std::ssize(text);
    if (!field.left) repeat(' ', spaces);
    for (const char letter : prefix) put_(context_, letter);
    repeat('0', zeros);
    for (const char letter : text) put_(context_, letter);
    if (field.left) repeat(' ', spaces);
  }

  void repeat(char letter, Index count) noexcept {
    for (; count > 0; --count) put_(context_, letter);
  }

  Put put_;
  void* context_;
  const char* next_ = nullptr;
  std::va_list arguments_;
};

}  // namespace windrow::detail::tflm
