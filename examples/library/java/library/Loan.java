package library;

import java.time.LocalDate;

public record Loan(Member member, Copy copy, LocalDate dueDate) {}
