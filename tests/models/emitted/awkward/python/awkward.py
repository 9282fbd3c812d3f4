class List:
    lambda_ = ""
    driver = code = größe = 0
    type = ""

    def fn(self, text: str, number: int) -> str:
        self.lambda_, self.driver = text, number
        return text
