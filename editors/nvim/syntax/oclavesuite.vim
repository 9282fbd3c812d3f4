if exists('b:current_syntax')
  finish
endif

runtime! syntax/ocl.vim

syntax keyword suiteKeyword test nextgroup=suiteName skipwhite
syntax keyword suiteKeyword of given when then
syntax match suiteName /\k\+/ contained
syntax region oclString start=/"/ skip=/\\./ end=/"/ oneline

highlight default link suiteKeyword Statement
highlight default link suiteName Function

let b:current_syntax = 'oclavesuite'
