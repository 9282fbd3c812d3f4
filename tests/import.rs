//! `oclave import`.

use crate::harness::Project;

const MODEL: &str = "model Kennel
class Dog attributes age : Integer operations bark() begin self.age := 1 end end
association Litter between Dog[0..1] role mother Dog[*] role pups end
constraints context Dog inv older: pups->forAll(age < self.age)";

const SCRIPT: &str =
    "!create rex, tiny : Dog\n!rex.age := 4\n!tiny.age := 1\n!insert (rex, tiny) into Litter\n";

#[test]
fn the_printed_model_checks_and_holds_the_script_s_state() {
    let project = Project::new(&[("k.use", MODEL), ("k.cmd", SCRIPT)]);
    let ran = project
        .oclave("import k.use k.cmd")
        .succeeds()
        .says("k.use:2: the statements of `Dog::bark`");
    project.write("k.puml", &ran.stdout);
    project.oclave("check k.puml --no-solver").succeeds();
    assert_eq!(project.oclave("eval k.puml --expr tiny.mother.age").succeeds().stdout, "4\n");
}

#[test]
fn bad_input_is_refused() {
    let project = Project::new(&[("k.use", MODEL), ("bad.use", "model M\nklass A end")]);
    project.oclave("import bad.use").exits(1).says("bad.use:2: expected a class");
    project.oclave("import k.use absent.cmd").exits(2).says("absent.cmd");
}
