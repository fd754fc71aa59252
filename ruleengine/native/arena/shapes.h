/* The rows of the tables that `codegen/shapes.py` writes. A label is -1 for what has no name. */
typedef struct { int32_t label, look, first_branch, first_subject, subjects; } AskShape;
typedef struct { int32_t label, first_field, fields, declines; } BranchShape;
typedef struct { int32_t label, is_piece, is_banded; } FieldShape;
typedef struct { int32_t table, is_piece, may_be_background; } SubjectShape;
typedef struct { int32_t rows; } KindShape;
