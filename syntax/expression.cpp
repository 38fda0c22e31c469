#include "syntax/expression.hpp"

#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>

namespace foresee {

NodeId ExpressionTree::add(const Node& node, std::initializer_list<NodeId> children) {
  const auto id = static_cast<NodeId>(nodes_.size());
  nodes_.push_back(node);
  for (const NodeId child : children) add_child(id, child);
  return id;
}

void ExpressionTree::add_child(NodeId parent, NodeId child) {
  Node& node = nodes_[parent];
  (node.last_child == kNoNode ? node.first_child : nodes_[node.last_child].next_sibling) = child;
  node.last_child = child;
}

std::string ExpressionTree::label_of(NodeId id) const {
  const Node& node = nodes_[id];
  switch (node.kind) {
    case NodeKind::Missing: return "?";
    case NodeKind::Conditional: return "?:";
    case NodeKind::Cast: return "cast";
    case NodeKind::Call: return "call";
    case NodeKind::Index: return "[]";
    case NodeKind::Braces: return "{}";
    case NodeKind::Postfix: return absl::StrCat("post", name_of(node.op));
    case NodeKind::Prefix:
      // Marked where a binary operator has the same sign, so that a traversal can be read in one way only.
      return absl::StrCat(
          node.text.size() == 1 && std::string_view("+-*&").find(node.text) != std::string_view::npos ? "u" : "",
          node.text);
    default: return std::string(node.text);
  }
}

std::string ExpressionTree::print(NodeId id, Order order) const {
  if (order == Order::In) return print_in_order(id);
  std::vector<std::string> parts;
  for (NodeId child = nodes_[id].first_child; child != kNoNode; child = nodes_[child].next_sibling) {
    parts.push_back(print(child, order));
  }
  parts.insert(order == Order::Pre ? parts.begin() : parts.end(), label_of(id));
  return absl::StrJoin(parts, " ");
}

std::string ExpressionTree::print_in_order(NodeId id) const {
  const Node& node = nodes_[id];
  std::vector<std::string> parts;
  for (NodeId child = node.first_child; child != kNoNode; child = nodes_[child].next_sibling) {
    parts.push_back(print_in_order(child));
  }
  switch (node.kind) {
    case NodeKind::Prefix:
      if (nodes_[node.first_child].kind == NodeKind::TypeName) return absl::StrCat(node.text, "(", parts[0], ")");
      return absl::StrCat("(", node.text, is_keyword(node.op) ? " " : "", parts[0], ")");
    case NodeKind::Postfix: return absl::StrCat("(", parts[0], node.text, ")");
    case NodeKind::Binary:
      return absl::StrCat("(", parts[0], node.op == TokenType::Comma ? "" : " ", node.text, " ", parts[1], ")");
    case NodeKind::Conditional: return absl::StrCat("(", parts[0], " ? ", parts[1], " : ", parts[2], ")");
    case NodeKind::Cast: return absl::StrCat("((", parts[0], ")", parts[1], ")");
    case NodeKind::Call: return absl::StrCat(parts[0], "(", absl::StrJoin(parts.begin() + 1, parts.end(), ", "), ")");
    case NodeKind::Index: return absl::StrCat(parts[0], "[", parts[1], "]");
    case NodeKind::Member: return absl::StrCat(parts[0], node.text, parts[1]);
    case NodeKind::Braces: return "{...}";
    default: return label_of(id);
  }
}

void ExpressionTree::add_to_outline(NodeId id, int depth, std::vector<OutlineRow>& outline) const {
  outline.push_back({depth, label_of(id)});
  for (NodeId child = nodes_[id].first_child; child != kNoNode; child = nodes_[child].next_sibling) {
    add_to_outline(child, depth + 1, outline);
  }
}

std::string to_dot(const std::vector<OutlineRow>& outline) {
  std::string dot = "digraph tree {\n  ordering=out;\n  node [shape=box, fontname=monospace];\n";
  std::vector<size_t> ancestors;
  for (size_t row = 0; row < outline.size(); ++row) {
    // Graphviz reads escapes and entities in a label, so both are made plain.
    const std::string label = absl::StrReplaceAll(absl::Utf8SafeCEscape(outline[row].label), {{"&", "&amp;"}});
    absl::StrAppend(&dot, "  n", row, " [label=\"", label, "\"];\n");
    while (!ancestors.empty() && outline[ancestors.back()].depth >= outline[row].depth) ancestors.pop_back();
    if (!ancestors.empty()) absl::StrAppend(&dot, "  n", ancestors.back(), " -> n", row, ";\n");
    ancestors.push_back(row);
  }
  return dot + "}\n";
}

}  // namespace foresee
