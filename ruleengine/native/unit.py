"""The old name of `native.codegen.unit`."""

from ruleengine.native.codegen.unit import TranslationUnit

Unit = TranslationUnit
