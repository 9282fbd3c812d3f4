//! OCL without a model.

use crate::{check, error_of};

#[test]
fn a_deciding_operand_wins_on_either_side() {
    check(
        "",
        "false and invalid => false
         invalid and false => false
         true or invalid => true
         invalid or true => true
         false implies invalid => true
         invalid implies true => true
         true and invalid => invalid
         invalid xor true => invalid
         null and false => false
         null and true => null
         null or false => null
         null or invalid => invalid
         invalid and null => invalid
         null xor true => null
         null implies false => null
         not null => null
         not invalid => invalid
         1 / 0 > 1 or true => true
         if null then 1 else 2 endif => invalid
         if true then 1 else 1 div 0 endif => 1",
    );
}

#[test]
fn null_and_invalid_differ() {
    check(
        "",
        "invalid.oclIsUndefined() => true
         null.oclIsUndefined() => true
         null.oclIsInvalid() => false
         (1 / 0).oclIsInvalid() => true
         null = null => true
         1 = null => false
         invalid = invalid => invalid
         let n : Integer = null in n + 1 => invalid
         let n : Integer = null in n < 1 => invalid
         let n = 1 / 0 in 2 => 2
         Set{1, null} => Set{null, 1}
         Set{1, invalid} => invalid
         Set{1}->including(1 div 0) => invalid
         Tuple{a = 1 div 0} => invalid
         null->isEmpty() => true
         null->size() => 0
         Sequence{1, null}->sum() => invalid",
    );
}

#[test]
fn implies_is_loosest_and_then_xor() {
    check(
        "",
        "true or false implies false => false
         false implies false xor true => true
         true xor true or true => false
         true or true and false => true
         false implies true implies false => false",
    );
}

#[test]
fn integers_never_wrap() {
    check(
        "",
        "9223372036854775807 + 1 => 9223372036854775808
         9223372036854775807 + 1 - 1 = 9223372036854775807 => true
         (-9223372036854775807 - 1).abs() => 9223372036854775808
         (-9223372036854775807 - 1) div -1 => 9223372036854775808
         (-9223372036854775807 - 1).mod(-1) => 0
         4294967296 * 4294967296 => 18446744073709551616
         Sequence{9223372036854775807..9223372036854775808}->size() => 2",
    );
}

#[test]
fn division_rounds_towards_zero() {
    check(
        "",
        "7 div 2 => 3
         -7 div 2 => -3
         7 div -2 => -3
         -7 div -2 => 3
         (-7).mod(2) => -1
         7.mod(-2) => 1
         7 div 0 => invalid
         7.mod(0) => invalid",
    );
}

#[test]
fn reals_are_exact() {
    check(
        "",
        "0.1 + 0.2 = 0.3 => true
         1 = 1.0 => true
         Set{1, 1.0}->size() => 1
         Sequence{1, 1.0}->isUnique(x | x) => false
         6 / 3 => 2.0
         -1 / 8 => -0.125
         1 / 3 => 1 / 3
         2.5.round() => 3
         (-2.5).round() => -2
         (-2.5).floor() => -3
         2.max(2.5) => 2.5
         Set{1.5, 2}->sum() => 3.5",
    );
}

#[test]
fn strings_count_characters_from_one() {
    check(
        "",
        r"'größe'.size() => 5
         'größe'.substring(3, 4) => 'öß'
         'abc'.substring(0, 1) => invalid
         'abc'.substring(2, 1) => invalid
         'abc'.substring(2, 4) => invalid
         'abc'.at(3) => 'c'
         'ab'.characters() => Sequence{'a', 'b'}
         'größe'.indexOf('e') => 5
         'abc'.indexOf('x') => 0
         'abc'.indexOf('') => 1
         ''.indexOf('') => 0
         'a' + 'b'.toUpperCase() => 'aB'
         'Ab'.equalsIgnoreCase('aB') => true
         'a' < 'b' => true
         '-12'.toInteger() => -12
         '1_2'.toInteger() => invalid
         ''.toInteger() => invalid
         '1.5e2'.toReal() => 150.0
         'x'.toReal() => invalid
         'true'.toBoolean() => true
         1.5.toString() => '1.5'
         'it\'s\n' => 'it\'s\n'",
    );
}

#[test]
fn positions_have_bounds() {
    check(
        "",
        "Sequence{1, 2}->insertAt(1, 9) => Sequence{9, 1, 2}
         Sequence{1, 2}->insertAt(3, 9) => Sequence{1, 2, 9}
         Sequence{1, 2}->insertAt(0, 9) => invalid
         Sequence{1, 2}->insertAt(4, 9) => invalid
         Sequence{1, 2}->at(3) => invalid
         Sequence{1, 2}->indexOf(2) => 2
         Sequence{1, 2}->indexOf(3) => invalid
         Sequence{1..0}->first() => invalid
         Sequence{1..4}->subSequence(2, 3) => Sequence{2, 3}
         Sequence{1..4}->subSequence(3, 5) => invalid
         OrderedSet{1..4}->subOrderedSet(4, 4) => OrderedSet{4}",
    );
}

#[test]
fn each_collection_keeps_its_nature() {
    check(
        "",
        "Set{2, 1} = Set{1, 2, 2} => true
         Bag{2, 1, 2} => Bag{1, 2, 2}
         Sequence{1, 2} = Sequence{2, 1} => false
         OrderedSet{2, 1, 2} => OrderedSet{2, 1}
         OrderedSet{1, 2}->append(1) => OrderedSet{2, 1}
         OrderedSet{1, 2}->including(1) => OrderedSet{1, 2}
         Sequence{1, 2}->prepend(2)->reverse() => Sequence{2, 1, 2}
         Bag{1, 1, 2}->excluding(1) => Bag{2}
         Bag{1, 1, 2}->count(1) => 2
         Bag{1, 1, 2}->intersection(Bag{1, 1, 1}) => Bag{1, 1}
         Bag{1, 1, 2}->intersection(Set{1}) => Set{1}
         Set{1}->union(Bag{1}) => Bag{1, 1}
         Set{1, 2} - Set{2} => Set{1}
         Set{1, 2}->symmetricDifference(Set{2, 3}) => Set{1, 3}
         Sequence{3, 1}->includesAll(Set{1, 3}) => true
         Set{1}->excludesAll(Set{1, 3}) => false
         Set{1}->product(Set{'a'}) => Set{Tuple{first = 1, second = 'a'}}
         Set{Set{Set{1}}, Set{Set{2}}}->flatten() => Set{1, 2}
         Set{3, 7}->max() => 7
         Sequence{1..0}->min() => invalid
         5->including(6) => Set{5, 6}
         Tuple{b = 1, a = 2} = Tuple{a = 2, b = 1} => true
         Tuple{b = 1, a = 2}.b => 1",
    );
}

#[test]
fn iterators() {
    check(
        "",
        "Set{1, 2}->forAll(a, b | a <> b) => false
         Set{1}->exists(a, b | a = b) => true
         Set{0, 1}->forAll(x | 1 / x > 5) => false
         Set{0, 1}->forAll(x | 1 / x > 0) => invalid
         Set{0, 1}->exists(x | 1 / x > 0) => true
         Set{true, null}->forAll(x | x) => null
         Set{0, 1}->select(x | 1 / x > 0) => invalid
         Set{1..3}->one(x | x > 2) => true
         Set{1..3}->any(x | x > 2) => 3
         Set{1..3}->any(x | x > 3) => invalid
         Set{1..3}->reject(x | x = 2) => Set{1, 3}
         Set{1..3}->sortedBy(x | -x) => OrderedSet{3, 2, 1}
         Bag{1, 1, 2}->sortedBy(x | -x) => Sequence{2, 1, 1}
         Set{1, 2}->collect(x | Set{x, 1}) => Bag{1, 1, 2}
         Sequence{1, 2}->collectNested(x | Set{x}) => Sequence{Set{1}, Set{2}}
         Sequence{1..4}->iterate(x; text : String = '' | text + x.toString()) => '1234'
         Set{1..4}->iterate(x; sum : Integer = 0 | sum + x) => 10",
    );
}

#[test]
fn closure_includes_its_source_and_ends_on_cycles() {
    check(
        "",
        "Set{1}->closure(x | (x + 1).mod(3)) => Set{0, 1, 2}
         Set{5}->closure(x | Set{1..0}) => Set{5}
         Sequence{1}->closure(x | Sequence{2 * x, 2 * x + 1}->select(y | y < 6)) => OrderedSet{1, 2, 4, 5, 3}",
    );
}

#[test]
fn remembered_parts_follow_their_variables() {
    check(
        "",
        "Sequence{1..3}->collect(a | Sequence{1..3}->collect(b | Sequence{1..a}->sum() * b)) => Sequence{1, 2, 3, 3, 6, 9, 6, 12, 18}
         Sequence{1..3}->collect(a | let k = a in Sequence{1..3}->select(b | Set{1..k}->includes(b))->size()) => Sequence{1, 2, 3}",
    );
}

#[test]
fn type_tests_and_casts() {
    check(
        "",
        "1.oclIsKindOf(Real) => true
         1.oclIsTypeOf(Real) => false
         1.5.oclIsKindOf(Integer) => false
         let x : OclAny = 'a' in x.oclAsType(Integer) => invalid
         let x : OclAny = null in x.oclAsType(Integer) => null
         Sequence{1, 'a', null, 2.5}->selectByKind(Real) => Sequence{1, 2.5}
         Sequence{1, 'a', 2.5}->selectByType(Real) => Sequence{2.5}",
    );
}

#[test]
fn a_free_choice_makes_the_result_open() {
    check(
        "",
        "Set{1, 2}->any(true) => open 1
         Bag{1, 1}->any(true) => 1
         Set{1, 2}->asSequence() => open Sequence{1, 2}
         Set{1}->asSequence() => Sequence{1}
         Set{1, 2}->sortedBy(x | 0) => open OrderedSet{1, 2}
         Set{1, 2}->iterate(x; last : Integer = 0 | x) => open 2
         Set{1, 2}->any(true) = 2 and false => false
         Set{1, 2}->any(true) = 2 and true => open false
         let unused = Set{1, 2}->any(true) in 3 => 3",
    );
}

#[test]
fn limits_are_errors_and_not_invalid() {
    for (expression, words) in [
        ("Sequence{1..100000000000}->size()", "elements"),
        ("Set{1..3000}->product(Set{1..3000})->size()", "elements"),
        ("Sequence{1..40}->iterate(x; s : String = 'a' | s + s)", "elements"),
        ("Sequence{1..40}->iterate(x; n : Integer = 2 | n * n)", "bits"),
        ("Sequence{1..500}->iterate(x; deep : OclAny = 1 | Tuple{inner = deep})", "nest"),
        ("let s = Set{1..100000} in s->forAll(a | s->excluding(a)->notEmpty())", "steps"),
    ] {
        let error = error_of("", expression);
        assert!(error.contains(words), "{expression}: {error}");
    }
}
