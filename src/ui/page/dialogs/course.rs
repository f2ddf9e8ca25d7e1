//! The index of lessons and examples.

use crate::view::page::course::{self, Listing};
use yew::prelude::*;

pub fn index(finished: &[Listing]) -> Html {
    let lesson = |lesson: &Listing| {
        html! {
            <li class="row">
                <a class="grow" href={lesson.address()}>{ lesson.title }</a>
                if finished.contains(lesson) {
                    <span class="tag good">{ "done" }</span>
                }
            </li>
        }
    };

    html! {
        <div>
            <div class="row wrap">
                <h3>{ "Play freely with a" }</h3>
                for example in course::EXAMPLES {
                    <a class="button small" href={example.address()}>{ example.title }</a>
                }
            </div>
            <div class="course-index">
                for chapter in course::chapters() {
                    <section>
                        <h3>{ chapter.title }</h3>
                        <ol>{ for chapter.lessons.iter().map(lesson) }</ol>
                    </section>
                }
            </div>
        </div>
    }
}
