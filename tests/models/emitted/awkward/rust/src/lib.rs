pub enum Type {
    Class,
    None,
}

pub struct List {
    pub lambda: String,
    pub driver: i64,
    pub code: i64,
    pub größe: i64,
    pub r#type: Type,
}

impl List {
    pub fn r#fn(&mut self, text: &str, number: i64) -> String {
        (self.lambda, self.driver) = (text.into(), number);
        text.into()
    }
}
