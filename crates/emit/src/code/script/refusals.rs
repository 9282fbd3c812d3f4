//! Tests that the code passes by failing.

use oclave_eval::run::Step;
use oclave_model::ir::{Classes, Rule};

use super::{Form, Purpose, Script, Written};

impl Script<'_> {
    pub(super) fn build_in_vain(&mut self, opening: &Step) -> Written {
        for (_, object) in opening.after.objects() {
            let taken = self.driver.method(object.class, Purpose::Create);
            let is_missing = |&&id: &&_| {
                opening.broken.contains(&Rule::Multiplicity(id))
                    && !self.model.property(id).declared.is_nullable()
                    && object.slot(id).is_some_and(|slot| slot.value.is_null())
            };
            if let Some(&id) = taken.iter().flat_map(|it| &it.properties).find(is_missing) {
                let (class, role) =
                    (&self.model.class(object.class).name, &self.model.property(id).name);
                return Err(format!("no driver can make a {class} without its {role}"));
            }
        }
        self.begin_refusal("These objects are refused");
        self.build(opening)?;
        self.run(Form::Validate.alone());
        Ok(())
    }

    pub(super) fn call_in_vain(&mut self, step: &Step) -> Written {
        self.begin_refusal("This call is refused");
        self.perform(step)?;
        self.begin("And nothing has changed");
        self.expect_states(step);
        self.expect_unchanged(step, true);
        Ok(())
    }

    fn begin_refusal(&mut self, heading: &'static str) {
        self.sections.push(super::Section { heading, is_refused: true, statements: Vec::new() });
    }
}
