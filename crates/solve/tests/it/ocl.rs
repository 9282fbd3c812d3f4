//! What can be met, and what is proved impossible, for each part of OCL.

use crate::check;

#[test]
fn numbers_are_exact_and_never_wrap() {
    check(
        "class A {
           i : Integer
           r : Real
           byte : u8
           day : Date
         }",
        "A.allInstances()->exists(i > 9223372036854775807 * 4) => met
         A.allInstances()->exists(i + 1 < i) => impossible
         A.allInstances()->exists(2 * i = 1) => impossible
         A.allInstances()->exists(3 * r = 1) => met
         A.allInstances()->exists(r < -2 and r.round() = -2) => met
         A.allInstances()->exists(i div 2 = -3 and i.mod(2) = -1) => met
         A.allInstances()->exists(i > 0 and i.mod(-2) < 0) => impossible
         A.allInstances()->exists((1 / i).oclIsInvalid()) => met
         A.allInstances()->exists(byte = 255) => met
         A.allInstances()->exists(byte = 256) => impossible by byte
         A.allInstances()->exists(a, b | a.day < b.day) => met
         A.allInstances()->exists(r * r = 2) => unknown: the solver's answer has no exact value",
    );
}

#[test]
fn strings_enums_and_opaque_values() {
    check(
        "enum Colour {
           red
           green
         }
         class A {
           name : String
           colour : Colour
           key : Uuid
           note : String [0..1]
         }",
        r"A.allInstances()->exists(name = 'größe \\u{41}') => met
         A.allInstances()->exists(name.size() = 12 and name.indexOf('@') = 3) => met
         A.allInstances()->exists(name.concat('x') = name) => impossible
         A.allInstances()->exists(name > 'x' and name.substring(2, 2) = 'é') => met
         A.allInstances()->exists(colour <> Colour::red and colour <> Colour::green) => impossible
         A.allInstances()->exists(colour.toString() = 'green') => met
         A.allInstances()->size() = 3 and A.allInstances()->isUnique(key) => met
         A.allInstances()->exists(note = null) => met
         A.allInstances()->exists(name < 'a' and name.size() = 0) => met
         A.allInstances()->exists(name = null) => impossible
         A.allInstances()->exists(name = 'ab'.toUpperCase()) => met",
    );
}

#[test]
fn collections_of_values() {
    check(
        "class A {
           marks : Sequence(Integer)
           tags : Set(String)
         }
         note as Rules
           context A inv positive: marks->forAll(it | it > 0)
         end note",
        "A.allInstances()->exists(marks->size() = 5 and marks->asSet()->size() = 2) => met
         A.allInstances()->exists(marks->at(2) > marks->first() and marks->sum() = 7) => met
         A.allInstances()->exists(marks->sum() < 0) => impossible by positive
         A.allInstances()->exists(marks->includes(0)) => impossible by positive
         A.allInstances()->exists(tags = Set{'a', 'b'}) => met
         A.allInstances()->exists(tags->includes('a') and tags->isEmpty()) => impossible
         A.allInstances()->exists(marks->iterate(it; all : Integer = 0 | all * 10 + it) = 123) => met",
    );
}

#[test]
fn data_types_compare_by_value_and_keep_their_invariants() {
    check(
        "class Money <<dataType>> {
           cents : Integer
         }
         class Order {
           price : Money
           discount : Money [0..1]
         }
         note as Rules
           context Money inv whole: cents >= 0
         end note",
        "Order.allInstances()->exists(price = discount) => met
         Order.allInstances()->exists(price <> discount and price.cents = discount.cents) => impossible
         Order.allInstances()->exists(discount.cents < 0) => impossible by whole",
    );
}

#[test]
fn queries_dispatch_on_the_class() {
    check(
        "abstract class Shape {
           side : Integer
           corners() : Integer {query}
         }
         class Square extends Shape
         class Triangle extends Shape
         note as Rules
           context Square::corners() : Integer body: 4
           context Triangle::corners() : Integer body: 3
           context Shape def: outline : Integer = 3 * side + corners()
           context Triangle inv small: side < 5
         end note",
        "Shape.allInstances()->exists(corners() = 3) => met
         Shape.allInstances()->exists(corners() = 5) => impossible
         Shape.allInstances()->exists(outline = 34) => met
         Shape.allInstances()->exists(outline = 33) => impossible by small
         Shape.allInstances()->exists(oclIsTypeOf(Shape)) => impossible",
    );
}

#[test]
fn recursion_and_closure() {
    check(
        "class Folder
         Folder \"0..1 parent\" -- \"* children\" Folder
         note as Rules
           context Folder
           inv acyclic: children->closure(children)->excludes(self)
           def: depth : Integer = if parent = null then 0 else parent.depth + 1 endif
           def: above() : Set(Folder) = if parent = null then Set{} else parent.above()->including(parent) endif
           def: factorial(n : Integer) : Integer = if n = 0 then 1 else n * factorial(n - 1) endif
         end note",
        "Folder.allInstances()->exists(depth = 4) => met
         Folder.allInstances()->exists(above()->size() = 2) => met
         Folder.allInstances()->exists(it | it.parent = it) => impossible by acyclic
         Folder.allInstances()->exists(it | it.parent.parent = it) => impossible by acyclic
         Folder.allInstances()->exists(factorial(12) = 479001600) => met
         Folder.allInstances()->exists(depth = 40) => out of bounds",
    );
}

#[test]
fn association_classes_are_objects() {
    check(
        "class Person
         class Company
         class Job {
           salary : Integer
         }
         Person \"* staff\" -- \"0..2 employers\" Company
         (Person, Company) .. Job
         note as Rules
           context Job inv paid: salary > 0
         end note",
        "Person.allInstances()->exists(employers->size() = 2 and job.salary->sum() = 9) => met
         Person.allInstances()->exists(employers->size() = 3) => impossible by employers
         Person.allInstances()->exists(job.salary->includes(0)) => impossible by paid",
    );
}

#[test]
fn what_cannot_be_encoded_is_named_and_spoils_nothing_else() {
    check(
        "class A {
           name : String
           n : Integer
         }
         note as Rules
           context A inv harmless: n.toString().size() > 0
           context A inv lower: name.toLowerCase() = name
         end note",
        "A.allInstances()->exists(n = 7) => met
         A.allInstances()->exists(name = 'LOUD') => unknown: the solver cannot encode `name.toLowerCase()`
         A.allInstances()->exists(n < n) => impossible",
    );
}

#[test]
fn no_proof_assumes_an_order_that_it_does_not_know() {
    check(
        "class Queue
         class Job {
           cost : Integer
         }
         Queue \"1 queue\" -- \"* jobs {ordered}\" Job
         note as Rules
           context Queue inv long: jobs->size() * 2 > 40
         end note",
        "Queue.allInstances()->exists(jobs->reverse() <> jobs) => out of bounds
         Queue.allInstances()->exists(jobs->first() <> jobs->last()) => out of bounds
         Queue.allInstances()->exists(jobs->sortedBy(cost) <> jobs->sortedBy(-cost)) => out of bounds
         Queue.allInstances()->exists(jobs->excludes(jobs->first())) => impossible",
    );
}

#[test]
fn endless_recursion_and_long_ranges_end() {
    check(
        "class A {
           n : Integer
         }
         note as Rules
           context A def: spin(k : Integer) : Integer = spin(k + 1)
         end note",
        "A.allInstances()->exists(spin(0) = 1) => unknown: the solver cannot encode `spin(k + 1)`
         Sequence{1..1000}->includes(0) => impossible
         Sequence{1..1000}->size() = 1000 => met",
    );
}
