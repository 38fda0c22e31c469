add_room(syntax foresee_lexer absl::flat_hash_map absl::inlined_vector absl::strings)
