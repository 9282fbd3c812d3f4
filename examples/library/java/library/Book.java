package library;

public record Book(Kind kind) {
  public enum Kind {
    GENERAL,
    REFERENCE
  }
}
