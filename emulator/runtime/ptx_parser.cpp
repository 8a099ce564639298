#include "ptx_parser.hpp"

#include <bit>
#include <cctype>
#include <map>

namespace lab::emu::ptx {
namespace {

class Parser {
 public:
  Parser(std::string_view text, size_t operands) : text_(text), operands_(operands) {
    program_.slots = operands;
  }

  Program run() {
    while (skip_space(), !text_.empty()) {
      if (take('{')) {
        scopes_.push_back({scope_, {}, {}});
        scope_ = scopes_.size() - 1;
      } else if (take('}')) {
        scope_ = scopes_[scope_].outer;
      } else if (!take(';') && !take_label()) {
        statement();
      }
    }
    for (const auto& [instruction, scope, label] : jumps_) {
      const size_t* target = look_up(&Scope::labels, scope, label);
      if (target == nullptr) throw Unknown{"a branch to a label in another asm statement"};
      program_.instructions[instruction].target = *target;
    }
    return program_;
  }

 private:
  // What is declared between a pair of braces.
  struct Scope {
    size_t outer;
    std::map<std::string, Value> registers;
    std::map<std::string, size_t> labels;
  };
  struct Jump {
    size_t instruction, scope;
    std::string label;
  };

  template <class T>
  const T* look_up(std::map<std::string, T> Scope::*names, size_t scope, const std::string& name) {
    for (;; scope = scopes_[scope].outer) {
      const auto& declared = scopes_[scope].*names;
      if (const auto found = declared.find(name); found != declared.end()) return &found->second;
      if (scope == 0) return nullptr;
    }
  }

  void skip_space() {
    while (!text_.empty()) {
      if (text_.starts_with("//")) {
        text_.remove_prefix(std::min(text_.find('\n'), text_.size()));
      } else if (text_.starts_with("/*")) {
        text_.remove_prefix(std::min(text_.find("*/"), text_.size() - 2) + 2);
      } else if (std::isspace(static_cast<unsigned char>(text_.front())) != 0) {
        text_.remove_prefix(1);
      } else {
        break;
      }
    }
  }

  bool take(char wanted) {
    skip_space();
    if (!text_.starts_with(wanted)) return false;
    text_.remove_prefix(1);
    return true;
  }

  std::string word() {
    skip_space();
    const size_t length = std::min(text_.find_first_of(" \t\r\n,;[]{}+|<"), text_.size());
    if (length == 0) throw Unknown{"the PTX `" + std::string(text_.substr(0, 24)) + "`"};
    std::string found(text_.substr(0, length));
    text_.remove_prefix(length);
    return found;
  }

  bool take_label() {
    const size_t length = text_.find_first_of(" \t\r\n.;:"), colon = text_.find(':');
    if (colon == npos || text_.find_first_not_of(" \t", length) != colon) return false;
    scopes_[scope_].labels[std::string(text_.substr(0, length))] = program_.instructions.size();
    text_.remove_prefix(colon + 1);
    return true;
  }

  Value value() {
    const bool is_negated = take('!');
    Value found = plain_value();
    found.is_negated = is_negated;
    return found;
  }

  Value plain_value() {
    std::string text = word();
    const auto is_digit = [&](size_t i) { return i < text.size() && std::isdigit(text[i]) != 0; };
    if (const Value* declared = look_up(&Scope::registers, scope_, text)) return *declared;
    if (text == "_") return {Value::Kind::Slot, program_.slots++, ""};  // a result nobody wants
    if (text[0] == '%' && is_digit(1) && std::stoul(text.substr(1)) < operands_) {
      return {Value::Kind::Slot, std::stoul(text.substr(1)), ""};
    }
    if (text[0] == '%') return {Value::Kind::Special, 0, text.substr(text.rfind('%') + 1)};
    if (text.size() > 2 && text[0] == '0' && std::string_view("fFdD").find(text[1]) != npos) {
      return {Value::Kind::Constant, std::stoull(text.substr(2), nullptr, 16), ""};
    }
    if (is_digit(text[0] == '-' ? 1 : 0) && text.find('.') == npos) {
      return {Value::Kind::Constant, std::stoull(text, nullptr, 0), ""};
    }
    if (is_digit(text[0] == '-' ? 1 : 0)) {
      const double real = std::stod(text);
      return {Value::Kind::Constant,
              takes_doubles_ ? std::bit_cast<uint64_t>(real) : std::bit_cast<uint32_t>(float(real)),
              ""};
    }
    throw Unknown{"the PTX operand `" + text + "`"};
  }

  // After the {.
  std::vector<Value> list() {
    std::vector<Value> values;
    do {
      values.push_back(value());
    } while (take(','));
    take('}');
    return values;
  }

  Argument argument() {
    Argument result;
    if (take('{')) {
      result.values = list();
    } else if (take('[')) {
      result.values.push_back(value());
      if (take('+')) result.values.push_back(value());
      if (take(',') && take('{')) result.coordinates = list();
      take(']');
    } else {
      result.values.push_back(value());
      if (take('|')) result.values.push_back(value());
    }
    return result;
  }

  // `r<3>` declares r0, r1 and r2.
  void declare_registers(bool are_predicates) {
    const auto declare = [&](const std::string& name) {
      scopes_[scope_].registers[name] = {Value::Kind::Slot, program_.slots++, "", are_predicates};
    };
    do {
      const std::string name = word();
      if (!take('<')) {
        declare(name);
        continue;
      }
      const size_t count = std::min(std::strtoul(word().c_str(), nullptr, 10), kMostSlots + 1);
      for (size_t i = 0; i < count; ++i) declare(name + std::to_string(i));
    } while (take(','));
  }

  void statement() {
    Instruction instruction;
    if (take('@')) instruction.guard.push_back(value());
    instruction.name = word();
    if (instruction.name.starts_with(".reg")) {
      return declare_registers(
          (instruction.name == ".reg" ? word() : instruction.name).ends_with(".pred"));
    }
    for (size_t start = 0; start <= instruction.name.size();) {
      const size_t dot = std::min(instruction.name.find('.', start), instruction.name.size());
      std::string part = instruction.name.substr(start, dot - start);
      if (part == "shared::cta") part = "shared";
      if (part == "global" || part.starts_with("shared")) instruction.spaces.push_back(part);
      instruction.parts.push_back(part);
      start = dot + 1;
    }
    if (auto& parts = instruction.parts; parts.size() > 2 && parts.back() == "ftz")
      std::swap(parts.back(), parts.end()[-2]);  // the type comes last
    takes_doubles_ = instruction.parts.back().ends_with("64");
    if (instruction.parts[0] == "bra") {
      jumps_.push_back({program_.instructions.size(), scope_, word()});
    } else if (skip_space(), !text_.empty() && !take(';')) {
      do {
        instruction.arguments.push_back(argument());
      } while (take(','));
    }
    program_.instructions.push_back(instruction);
  }

  static constexpr size_t npos = std::string::npos;
  std::string_view text_;
  size_t operands_;
  std::vector<Scope> scopes_{1};
  size_t scope_ = 0;
  bool takes_doubles_ = false;  // the instruction that is being read
  std::vector<Jump> jumps_;
  Program program_;
};

}  // namespace

Program parse(std::string_view text, size_t operands) { return Parser(text, operands).run(); }

}  // namespace lab::emu::ptx
