package awkward;

class Awkward {
  static class List {
    String lambda;
    String type;
    long driver;
    long code;
    long gr\u00f6\u00dfe;

    String fn(String text, long number) {
      lambda = text;
      driver = number;
      return text;
    }
  }
}
