add_room(syntax foresee_lexer absl::flat_hash_map absl::function_ref absl::inlined_vector absl::node_hash_map absl::strings)
