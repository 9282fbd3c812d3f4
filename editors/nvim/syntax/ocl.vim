if exists('b:current_syntax')
  finish
endif

syntax keyword oclClause context inv pre post body def derive init modifies import package endpackage
syntax keyword oclKeyword if then else endif let in
syntax keyword oclOperator and or xor not implies div mod
syntax keyword oclConstant true false null invalid self result
syntax keyword oclType Boolean Integer Real String UnlimitedNatural OclAny OclVoid
syntax keyword oclType Collection Set OrderedSet Bag Sequence Tuple
syntax match oclCall /\<\h\w*\ze(/
syntax match oclNumber /\<\d\+\%(\.\d\+\)\?\>/
syntax match oclAtPre /@pre\>/
syntax region oclString start=/'/ skip=/\\./ end=/'/ oneline
syntax match oclComment /--.*/ contains=@Spell
syntax region oclComment start=+/\*+ end=+\*/+ contains=@Spell

highlight default link oclClause Statement
highlight default link oclKeyword Conditional
highlight default link oclOperator Keyword
highlight default link oclConstant Constant
highlight default link oclType Type
highlight default link oclCall Function
highlight default link oclNumber Number
highlight default link oclAtPre Special
highlight default link oclString String
highlight default link oclComment Comment

let b:current_syntax = 'ocl'
