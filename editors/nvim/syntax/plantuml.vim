if exists('b:current_syntax')
  finish
endif

syntax include @plantumlOcl syntax/ocl.vim
unlet b:current_syntax
syntax case ignore

syntax match plantumlArrow /\v[<*o]?\|?\<?[-.]+%(\[[^]]*\]|up|down|left|right)?[-.]*\|?\>+|\<\|?[-.]+|[*o]?[-.]{2,}[*o]?/
syntax match plantumlKeyword /\v^\s*\zs%(abstract\s+class|abstract|class|interface|enum|object|package|namespace|state|usecase|actor|participant|boundary|control|entity|database|collections|queue|partition|rectangle|box|create|destroy|activate|deactivate|return|ref\s+over|title|skinparam|hide|show|autonumber|allowmixing)>/
syntax match plantumlControl /\v^\s*\zs%(alt|else%(\s*if)?|opt|loop|par|break|critical|group|if|while|repeat%(\s+while)?|switch|case|%(fork|split)%(\s+again)?|start|stop|kill|detach|end%(\s*%(if|while|switch|fork|split|merge|box|ref))?)>/
syntax match plantumlControl /\v\)\s*\zs%(then|is|not)>/
syntax match plantumlModifier /\v\{%(static|abstract|query|readOnly|ordered|async|field|method)\}|\<\<[^<>]+\>\>|\[%(\*|H\*?)\]/
syntax match plantumlCall /\<\h\w*\ze(/
syntax match plantumlNumber /\<\d\+\>/
syntax region plantumlString start=/"/ end=/"/ oneline
syntax match plantumlBlock /\v^\s*\@%(start|end)\a+/
syntax match plantumlPreprocessor /\v^\s*!\$?\w+/

syntax region plantumlNote matchgroup=plantumlKeyword keepend contains=plantumlClauses
      \ start=/\v^\s*[rh]?note>\ze%([^:"]|::)*$/ end=/\v^\s*end\s*[rh]?note>/
syntax match plantumlKeyword /\v^\s*\zs[rh]?note>\ze.*%("|:@<!::@!)/
syntax region plantumlClauses contained contains=@plantumlOcl end=/\%$/
      \ start=/\v^\s*\ze%(context\s+\u|%(inv|pre|post|body|def|derive|init)%(\s+\w+)?\s*:)/
syntax region plantumlComment start=+/'+ end=+'/+ keepend contains=plantumlClauses,@Spell
syntax match plantumlComment /^\s*'.*/ contains=@Spell
syntax match plantumlDirective /\v^\s*'\@%(context|import|req|allow)>/

syntax sync minlines=200

highlight default link plantumlArrow Operator
highlight default link plantumlKeyword Keyword
highlight default link plantumlControl Conditional
highlight default link plantumlModifier Special
highlight default link plantumlCall Function
highlight default link plantumlNumber Number
highlight default link plantumlString String
highlight default link plantumlBlock PreProc
highlight default link plantumlPreprocessor PreProc
highlight default link plantumlComment Comment
highlight default link plantumlDirective PreProc

let b:current_syntax = 'plantuml'
