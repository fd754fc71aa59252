/* The rows of the tables that `codegen/shapes.py` writes. A label is -1 for what has no name. */
typedef struct { int32_t label, look, first_branch, branches; } AskShape;
typedef struct { int32_t label, first_field, fields; } BranchShape;
typedef struct { int32_t label, is_piece; } FieldShape;
typedef struct { int32_t rows; } KindShape;
