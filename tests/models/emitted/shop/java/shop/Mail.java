package shop;

class Mail extends Channel {}
