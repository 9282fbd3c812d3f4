if exists('b:current_syntax')
  finish
endif

runtime! syntax/ocl.vim

syntax keyword suiteKeyword test nextgroup=suiteName skipwhite
syntax keyword suiteKeyword of given setup when assume input witness sends then after throws refused nothing
syntax match suiteName /\k\+/ contained
syntax region oclString start=/"/ skip=/\\./ end=/"/ oneline

highlight default link suiteKeyword Statement
highlight default link suiteName Function

let b:current_syntax = 'oclavesuite'
