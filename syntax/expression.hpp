// Expression trees: their shape, their value where it is constant, and their printed forms.
#pragma once

#include <optional>
#include <stdexcept>

#include "syntax/symbols.hpp"

namespace foresee {

using NodeId = int32_t;
constexpr NodeId kNoNode = -1;

enum class NodeKind : uint8_t {
  Missing,
  Name,
  Literal,
  TypeName,
  Prefix,
  Postfix,
  Binary,
  Conditional,
  Cast,
  Call,
  Index,
  Member,
  Braces,
};

struct Node {
  NodeKind kind = NodeKind::Missing;
  TokenType op = TokenType::End;
  std::string_view text;  // Points into the text that was parsed.
  CType type;
  SymbolRef symbol;  // What a name or a member stands for.
  NodeId first_child = kNoNode;
  NodeId last_child = kNoNode;
  NodeId next_sibling = kNoNode;
  NodeId expansion = kNoNode;  // The body of the macro that this node uses.
};

// An integer as C's preprocessor holds it: 64 bits, signed or not.
struct Constant {
  int64_t value = 0;
  bool is_unsigned = false;
};

struct Evaluation {
  std::optional<Constant> constant;
  std::string_view problem;  // Why there is no constant. Static text.
  NodeId culprit = kNoNode;
};

enum class Order : uint8_t { Pre, In, Post };

// A line of a printed tree.
struct OutlineRow {
  int depth = 0;
  std::string label;
};

class ExpressionTree {
 public:
  NodeId add(const Node& node, std::initializer_list<NodeId> children = {});
  void add_child(NodeId parent, NodeId child);
  void clear() { nodes_.clear(); }
  Node& operator[](NodeId id) { return nodes_[id]; }
  const Node& operator[](NodeId id) const { return nodes_[id]; }

  // With `unknown_is_zero`, a name or a call that has no value counts as 0, as in an #if.
  Evaluation evaluate(NodeId id, bool unknown_is_zero = false) const;
  std::string print(NodeId id, Order order) const;
  void add_to_outline(NodeId id, int depth, std::vector<OutlineRow>& outline) const;

 private:
  Evaluation evaluate_binary(NodeId id, bool unknown_is_zero) const;
  std::string print_in_order(NodeId id) const;
  std::string label_of(NodeId id) const;

  std::vector<Node> nodes_;
};

// An outline as a Graphviz graph.
std::string to_dot(const std::vector<OutlineRow>& outline);

}  // namespace foresee
