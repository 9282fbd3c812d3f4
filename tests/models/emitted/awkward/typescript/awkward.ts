export class List {
  lambda = "";
  driver = 0;
  code = 0;
  größe = 0;
  type = "";

  fn(text: string, number: number): string {
    [this.lambda, this.driver] = [text, number];
    return text;
  }
}
