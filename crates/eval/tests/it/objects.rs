//! OCL over an object diagram.

use crate::{check, error_of};

const ZOO: &str = "
@startuml classes
enum Diet {
  plants
  meat
}
class Money <<dataType>> {
  cents : Integer
}
abstract class Animal {
  {static} legs : Integer = 4
  size : Integer = 1
  nickname : String [0..1]
  price : Money [0..1]
  /weight : Integer
  sound() : String {query}
  age() : Integer {query}
  share(parts : Integer) : Integer {query}
}
class Lion extends Animal
class Goat extends Animal
class Pen
Pen \"0..1 pen\" -- \"* animals\" Animal
Animal \"0..1 mother\" -- \"* young {ordered}\" Animal
note as N
  context Animal::weight : Integer derive: size * 10
  context Animal::sound() : String body: 'hm'
  context Lion::sound() : String body: 'roar'
  context Animal::age() : Integer post: result > 0
  context Animal::share(parts : Integer) : Integer
    pre: parts > 0
    post: result = size div parts
  context Animal
    def: depth() : Integer = if mother = null then 0 else mother.depth() + 1 endif
    def: upTo(n : Integer) : Integer = if n = 0 then 0 else n + upTo(n - 1) endif
end note
@enduml
@startuml objects
object \"north : Pen\" as north
object \"leo : Lion\" as leo {
  size = 9
  price = high
}
object \"cub : Lion\" as cub {
  price = same
}
object \"billy : Goat\" as billy
object \"high : Money\" as high {
  cents = 500
}
object \"same : Money\" as same {
  cents = 500
}
north -- leo
north -- billy
leo \"mother\" -- \"young\" cub
@enduml
";

#[test]
fn navigation_follows_links_both_ways() {
    check(
        ZOO,
        "north.animals => Set{leo, billy}
         leo.pen => north
         leo.young => OrderedSet{cub}
         cub.pen => null
         cub.pen.animals => invalid
         north.animals.nickname => Bag{null, null}
         north.animals->select(size > 1) => Set{leo}
         cub->closure(a : Animal | a.mother) => Set{leo, cub}",
    );
}

#[test]
fn an_arrow_makes_a_set_of_one_object() {
    check(
        ZOO,
        "leo->size() => 1
         leo.size => 9
         north.animals.size => Bag{1, 9}
         north.animals->size() => 2
         cub.pen->size() => 0
         cub.pen->forAll(false) => true",
    );
}

#[test]
fn features_dispatch_on_the_class_of_the_object() {
    check(
        ZOO,
        "north.animals.sound() => Bag{'hm', 'roar'}
         leo.weight => 90
         Animal::legs => 4
         cub.depth() => 1
         leo.mother.depth() => invalid
         Animal.allInstances() => Set{leo, cub, billy}
         Lion.allInstances() => Set{leo, cub}
         Diet.allInstances() => Set{Diet::plants, Diet::meat}
         north.animals->selectByKind(Goat) => Set{billy}
         leo.oclIsTypeOf(Animal) => false
         leo.oclAsType(Animal).oclAsType(Goat) => invalid",
    );
}

#[test]
fn a_query_with_only_a_contract_runs_it() {
    check(
        ZOO,
        "leo.share(2) => 4
         leo.share(-1) => invalid
         leo.age() => open 0",
    );
}

#[test]
fn data_types_compare_by_value() {
    check(
        ZOO,
        "leo.price = cub.price => true
         Set{high, same}->size() => 1
         leo.price.cents => 500
         leo.price => Money{cents = 500}",
    );
}

#[test]
fn the_deepest_expression_recurses_without_overflowing_the_stack() {
    let (opening, closing) = ("Set{1}->exists(".repeat(190), ")".repeat(190));
    let model = ZOO.replace("end note", &format!("def: sink(n : Integer) : Boolean = n = 0 or {opening}self.sink(n - 1){closing}\nend note"));
    check(&model, "leo.sink(40) => true");
}

#[test]
fn recursion_is_deep_but_limited() {
    check(ZOO, "leo.upTo(5000) => 12502500");
    assert!(error_of(ZOO, "leo.upTo(-1)").contains("recursion"));
}
